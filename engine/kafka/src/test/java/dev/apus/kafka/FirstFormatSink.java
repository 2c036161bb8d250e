package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.kafka.KafkaSink.Staged;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Leaves an epoch as format 1 had it, staged before Kafka has seen it, and then ends its job. */
record FirstFormatSink(String topic, Progress progress, Consumer<String> onId)
    implements Sink<String, Staged> {
  /** How far the publishing comes. */
  enum Progress {
    NOT_CONNECTED,
    CONNECTED,
    COMMITTED
  }

  @Override
  public Codec<Staged> stagedCodec() {
    return Codec.ofRecord(Staged.class);
  }

  @Override
  public boolean readsPositions() {
    return true;
  }

  @Override
  public SinkWriter<String, Staged> open(SinkContext context) {
    String id = String.join("-", "apus", context.job(), context.jobId(), context.step(), "0");
    onId.accept(id);
    StoredRecords stored = new StoredRecords();
    return new SinkWriter<>() {
      @Override
      public void write(String value) {
        stored.add(new ProducerRecord<>(topic, value.getBytes(StandardCharsets.UTF_8)));
      }

      @Override
      public Staged prepare(long epoch) {
        byte[] bytes = stored.take();
        bytes[0] = 1;
        return new Staged(epoch, bytes);
      }

      @Override
      public void publish(Staged staged) {
        if (progress != Progress.NOT_CONNECTED) {
          connect(id, (long) context.generation() << 44 | staged.epoch(), staged);
        }
        throw new ApusException("The sink crashed.");
      }
    };
  }

  @SuppressWarnings("removal") // The group has no members, so no consumer can give its metadata.
  private void connect(String id, long mark, Staged staged) {
    try (KafkaProducer<String, String> producer = Rig.producer(Map.of("transactional.id", id))) {
      producer.initTransactions();
      if (progress == Progress.COMMITTED) {
        producer.beginTransaction();
        for (ProducerRecord<byte[], byte[]> record : StoredRecords.read(staged.records())) {
          producer.send(
              new ProducerRecord<>(topic, new String(record.value(), StandardCharsets.UTF_8)));
        }
        producer.sendOffsetsToTransaction(
            Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(mark)),
            new ConsumerGroupMetadata(id));
        producer.commitTransaction();
      }
    }
  }
}
