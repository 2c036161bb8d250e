package dev.apus.sqlconsole;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.Change;
import dev.apus.connector.Sink;
import dev.apus.files.JsonMessages;
import dev.apus.files.RowShape;
import dev.apus.kafka.Kafka;
import dev.apus.sql.Row;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;

/** A topic, whose values and keys are objects of JSON. */
record TopicDestination(Kafka kafka, String topic) implements Destination {
  @Override
  public String identity() {
    return "topic " + topic;
  }

  @Override
  public Sink<Row, ?> appending(RowShape<Row> rows) {
    return kafka.write(
        ByteArraySerializer::new, json(rows), (Row row) -> new ProducerRecord<>(topic, row));
  }

  @Override
  public Sink<Change<Row, Row>, ?> mirroring(RowShape<Row> keys, RowShape<Row> rows) {
    return kafka.mirror(topic, json(keys), json(rows));
  }

  private static Supplier<Serializer<Row>> json(RowShape<Row> shape) {
    Function<Row, String> writer = JsonMessages.writer(shape);
    return () -> (topic, row) -> writer.apply(row).getBytes(UTF_8);
  }
}
