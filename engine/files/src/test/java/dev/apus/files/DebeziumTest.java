package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.KeyValue;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DebeziumTest {
  record Id(long id) {}

  record Order(
      long id,
      String customerName,
      BigDecimal amount,
      Optional<LocalDate> due,
      Optional<Instant> placed) {}

  private static final Debezium<Id, Order> EVENTS = Debezium.of(Id.class, Order.class);
  private static final Order ORDER =
      new Order(
          7,
          "ada",
          new BigDecimal("-12.50"),
          Optional.of(LocalDate.of(2024, 3, 1)),
          Optional.of(Instant.parse("1970-01-01T00:00:01.000002Z")));
  private static final String SCHEMA =
      """
      {"type":"struct","fields":[{"field":"after","type":"struct","fields":[\
      {"field":"amount","type":"bytes","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}},\
      {"field":"due","type":"int32","name":"io.debezium.time.Date"},\
      {"field":"placed","type":"int64","name":"io.debezium.time.MicroTimestamp"}]}]}""";
  private static final String PLAIN_ROW =
      "{'id':7,'customer_name':'ada','amount':-12.50,'due':19783,'placed':'1970-01-01T00:00:01.000002Z','other':[1]}";

  @TempDir Path folder;

  @Test
  void eventsWithAndWithoutTheirSchemaGiveOneRow() {
    String encoded = "{'id':7,'customer_name':'ada','amount':'+x4=','due':19783,'placed':1000002}";
    assertThat(
            parse(
                "{'schema':"
                    + SCHEMA
                    + ",'payload':{'op':'r','before':null,'after':"
                    + encoded
                    + "}}"))
        .isEqualTo(parse("{'op':'c','after':" + PLAIN_ROW + "}"))
        .isEqualTo(parse("{'op':'u','before':" + PLAIN_ROW + ",'after':" + PLAIN_ROW + "}"))
        .isEqualTo(new KeyValue<>(new Id(7), Optional.of(ORDER)));
  }

  @Test
  void aDeleteNeedsOnlyItsKeyAndSoDoesATombstone() {
    assertThat(parse("{'op':'d','before':{'id':7,'customer_name':null},'after':null}"))
        .isEqualTo(EVENTS.parse("{\"id\":7}", null))
        .isEqualTo(
            EVENTS.parse(
                "{\"schema\":{},\"payload\":{\"id\":7}}", "{\"schema\":null,\"payload\":null}"))
        .isEqualTo(new KeyValue<>(new Id(7), Optional.empty()));
  }

  @Test
  void whatWouldLeaveTheTableWrongIsABadRecordThatNamesItsCause() {
    Map.of(
            "{'op':'t'}",
            "truncated",
            PLAIN_ROW,
            "ExtractNewRecordState",
            "{'op':'d','before':null}",
            "replica identity",
            "{'op':'u','before':{'id':8},'after':" + PLAIN_ROW + "}",
            "primary key",
            "{'op':'u','after':" + PLAIN_ROW.replace("ada", "__debezium_unavailable_value") + "}",
            "REPLICA IDENTITY FULL",
            "{'op':'c','after':" + PLAIN_ROW.replace("-12.50", "'+x4='") + "}",
            "decimal.handling.mode",
            "{'schema':" + SCHEMA + ",'payload':{'op':'c','after':" + PLAIN_ROW + "}}",
            "placed is not what its schema says",
            "{'op':",
            "not JSON")
        .forEach(
            (event, words) ->
                assertThatThrownBy(() -> parse(event))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(words));
  }

  @Test
  void aFileOfEventsPassesOverTombstonesAndRejectsWhatIsNoEvent() throws Exception {
    String lines =
        "\uFEFF{'op':'c','after':"
            + PLAIN_ROW
            + "}\r\n{'op':'d','before':{'id':7}}\r\nnull\r\n\r\n{}\r\n";
    Path file = Files.writeString(folder.resolve("events.jsonl"), lines.replace('\'', '"'));
    List<Object> read = Reading.values(EVENTS.read(file));
    assertThat(read)
        .hasSize(3)
        .startsWith(
            new KeyValue<>(new Id(7), Optional.of(ORDER)),
            new KeyValue<>(new Id(7), Optional.empty()));
    assertThat(read.get(2)).isInstanceOf(Reading.Rejected.class);
  }

  private static KeyValue<Id, Optional<Order>> parse(String event) {
    return EVENTS.parse(null, event.replace('\'', '"'));
  }
}
