package dev.apus.codecs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.apus.codec.Codec;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class JacksonCodecsTest extends CodecContract<JacksonCodecsTest.Tags> {
  record Tags(Map<String, Integer> tags) {}

  record Mixed(
      Optional<Instant> at, OffsetDateTime offset, ZonedDateTime zoned, BigDecimal sum, double d) {}

  static class Account {
    private String ownerName = "";
    private long balance;

    public boolean isEmpty() {
      return balance == 0;
    }
  }

  interface Old {
    record Meter(double total) {}
  }

  interface New {
    record Meter(@JsonAlias("total") double sum, Optional<String> unit, int resets) {}
  }

  public static final class Probe implements Callable<Boolean> {
    @Override
    public Boolean call() {
      return JacksonCodecs.of(Instant.class).copy(Instant.EPOCH).equals(Instant.EPOCH);
    }
  }

  @Override
  Class<Probe> probe() {
    return Probe.class;
  }

  @Override
  List<Class<?>> libraries() {
    return List.of(
        ObjectMapper.class,
        JsonFactory.class,
        JsonAlias.class,
        Jdk8Module.class,
        JavaTimeModule.class);
  }

  @Override
  Codec<Tags> codec() {
    return JacksonCodecs.of(Tags.class);
  }

  @Override
  Tags value(String... keys) {
    Map<String, Integer> tags = new LinkedHashMap<>();
    for (String key : keys) {
      tags.put(key, key.length());
    }
    return new Tags(tags);
  }

  @Override
  String[] keys(Tags value) {
    return value.tags().keySet().toArray(String[]::new);
  }

  @Test
  void keepsTimesOptionalsAndNumbersExactly() {
    Mixed mixed =
        new Mixed(
            Optional.of(Instant.ofEpochSecond(5, 1)),
            OffsetDateTime.parse("2024-01-01T10:00+05:30"),
            ZonedDateTime.parse("2024-10-27T02:30+01:00[Europe/Paris]"),
            new BigDecimal("1.00"),
            Double.NaN);
    assertThat(JacksonCodecs.of(Mixed.class).copy(mixed)).isEqualTo(mixed);
  }

  @Test
  void storesFieldsInOrderWithACopyOfTheMapper() {
    ObjectMapper mapper =
        JacksonCodecs.newMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
    Codec<Account> codec = JacksonCodecs.of(Account.class, mapper);
    Account account = new Account();
    account.ownerName = "Ada";
    account.balance = 3;
    assertThat(new String(Codec.BYTES.fromBytes(codec.toBytes(account)), UTF_8))
        .isEqualTo("{\"balance\":3,\"owner_name\":\"Ada\"}");
    assertThat(codec.copy(account)).usingRecursiveComparison().isEqualTo(account);
    assertThat(mapper.isEnabled(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)).isFalse();
    refused(() -> codec.toBytes(new Account() {}), "@JsonTypeInfo");
  }

  @Test
  void storesGenericTypes() {
    Codec<List<Tags>> codec =
        JacksonCodecs.of("tags", new TypeReference<List<Tags>>() {}, new ObjectMapper());
    assertThat(codec.copy(List.of(value("a")))).containsExactly(value("a"));
  }

  @Test
  void readsStateOfAnEarlierClass() {
    run(JacksonCodecs.of(Old.Meter.class), new Old.Meter(1.5), (a, b) -> a);
    New.Meter next = new New.Meter(2, Optional.of("J"), 1);
    assertThat(run(JacksonCodecs.of(New.Meter.class), next, (a, b) -> a))
        .isEqualTo(new New.Meter(1.5, Optional.empty(), 0));
  }

  @Test
  void refusesWhatWouldBeMisread() {
    Codec<Account> codec = JacksonCodecs.of(Account.class);
    refused(() -> codec.fromBytes(Codec.STRING.toBytes("{\"gone\":1}")), "gone", "@JsonAlias");
    refused(() -> codec.fromBytes(Codec.STRING.toBytes("{\"balance\":1.5}")), "balance");
    refused(() -> codec.fromBytes(Codec.STRING.toBytes("{\"balance\":\"1\"}")), "balance");
    refused(() -> codec.fromBytes(Codec.STRING.toBytes("null")), "null");
  }

  @Test
  void refusesDefaultTyping() {
    ObjectMapper typed =
        new ObjectMapper().activateDefaultTyping(BasicPolymorphicTypeValidator.builder().build());
    refused(() -> JacksonCodecs.of(Tags.class, typed), "default typing");
  }
}
