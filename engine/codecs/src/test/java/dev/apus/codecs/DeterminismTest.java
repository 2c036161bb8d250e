package dev.apus.codecs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.google.protobuf.Struct;
import com.google.protobuf.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A codec says whether equal values may differ in their bytes. */
class DeterminismTest {
  record Plain(
      long id,
      UUID uuid,
      BigDecimal price,
      Instant time,
      ZoneId zone,
      EnumSet<DayOfWeek> days,
      Map<String, List<Optional<Plain>>> children,
      JsonNode extra) {}

  record Tagged(Set<String> tags) {}

  record Nested(Map<String, List<Optional<Tagged>>> deep) {}

  record Unordered(Collection<String> items) {}

  record Sorted(SortedMap<String, String> entries) {}

  record Untyped(Object anything) {}

  record Wrapped(@JsonValue Set<String> tags) {}

  record Custom(@JsonSerialize(using = Shouting.class) String text) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes(@JsonSubTypes.Type(Circle.class))
  interface Shape {}

  record Circle(int radius) implements Shape {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
  @JsonSubTypes(@JsonSubTypes.Type(Post.class))
  interface Event {}

  record Post(Set<String> tags) implements Event {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  interface Open {}

  static final class Shouting extends JsonSerializer<String> {
    @Override
    public void serialize(String text, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeString(text + "!");
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {Plain.class, Shape.class, String.class, long[].class})
  void jacksonIsDeterministicWhereTheTypeFixesTheOrder(Class<?> type) {
    assertThat(JacksonCodecs.of(type).isDeterministic()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Tagged.class,
        Nested.class,
        Unordered.class,
        Sorted.class,
        Untyped.class,
        Wrapped.class,
        Custom.class,
        Event.class,
        Open.class
      })
  void andNowhereElse(Class<?> type) {
    assertThat(JacksonCodecs.of(type).isDeterministic()).isFalse();
  }

  @Test
  void protobufIsDeterministicWithoutAny() {
    assertThat(ProtobufCodecs.of(Struct.getDefaultInstance()).isDeterministic()).isTrue();
    assertThat(ProtobufCodecs.of(Type.getDefaultInstance()).isDeterministic()).isFalse();
  }
}
