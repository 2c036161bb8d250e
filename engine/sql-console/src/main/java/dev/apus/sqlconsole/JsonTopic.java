package dev.apus.sqlconsole;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.ApusException;
import dev.apus.connector.Source;
import dev.apus.files.ColumnGuess;
import dev.apus.files.JsonMessages;
import dev.apus.files.RowShape;
import dev.apus.kafka.Kafka;
import dev.apus.kafka.KafkaSource;
import dev.apus.sql.Row;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A topic whose values are objects of JSON, as a table. */
record JsonTopic(Kafka kafka, String topic, JsonMessages json, boolean isFollowed)
    implements TableOrigin {
  @Override
  public String identity() {
    return "topic " + topic;
  }

  @Override
  public List<ColumnGuess> guessColumns(int rows) {
    try {
      return json.guessColumns(
          kafka.firstValues(topic, rows).stream().map(value -> new String(value, UTF_8)).toList());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ApusException("The look at topic '" + topic + "' was interrupted.", e);
    }
  }

  @Override
  public Source<Row, ?> read(RowShape<Row> shape, boolean hasPrimaryKey) {
    Function<String, Row> reader = json.reader(shape);
    KafkaSource<Row> source =
        kafka.read(
            List.of(topic),
            ByteArrayDeserializer::new,
            ByteArrayDeserializer::new,
            shape.codec(),
            record -> rowOf(record, reader));
    return isFollowed ? source : source.bounded();
  }

  private Row rowOf(ConsumerRecord<byte[], byte[]> record, Function<String, Row> reader) {
    if (record.value() == null) {
      throw new IllegalArgumentException("it has no value");
    }
    try {
      return reader.apply(UTF_8.newDecoder().decode(ByteBuffer.wrap(record.value())).toString());
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("it is not UTF-8", e);
    } catch (ApusException e) {
      throw new ApusException(
          "%s-%s, offset %s: %s"
              .formatted(topic, record.partition(), record.offset(), e.getMessage()),
          e);
    }
  }
}
