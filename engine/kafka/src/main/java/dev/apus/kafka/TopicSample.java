package dev.apus.kafka;

import dev.apus.connector.UnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** See {@link Kafka#firstValues}. */
final class TopicSample {
  private static final Duration POLL_TIME = Duration.ofMillis(100);
  private static final int MAX_BYTES = 32 << 20;

  private TopicSample() {}

  static List<byte[]> of(Clients clients, String topic, int limit) throws InterruptedException {
    try (KafkaAdmin admin = new KafkaAdmin(clients);
        KafkaConsumer<byte[], byte[]> consumer = clients.consumer()) {
      List<TopicPartition> partitions = admin.partitionsOf(List.of(topic));
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      return read(clients, consumer, new HashMap<>(consumer.endOffsets(partitions)), limit);
    } catch (KafkaException e) {
      throw KafkaFailures.explain(clients, e);
    }
  }

  private static List<byte[]> read(
      Clients clients,
      KafkaConsumer<byte[], byte[]> consumer,
      Map<TopicPartition, Long> ends,
      int limit) {
    List<byte[]> values = new ArrayList<>();
    long bytes = 0;
    long movedAt = System.nanoTime();
    while (!ends.isEmpty() && values.size() < limit && bytes < MAX_BYTES) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL_TIME)) {
        movedAt = System.nanoTime();
        if (record.value() != null && values.size() < limit) {
          values.add(record.value());
          bytes += record.value().length;
        }
      }
      ends.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
      if (System.nanoTime() - movedAt > clients.transactionTimeout().toNanos()) {
        throw new UnavailableException(clients + " does not send the records that it has.", null);
      }
    }
    return values;
  }
}
