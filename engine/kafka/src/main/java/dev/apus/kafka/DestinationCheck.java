package dev.apus.kafka;

import dev.apus.kafka.Refusal.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Finds the records whose topic or partition cannot be written to. */
final class DestinationCheck {
  private DestinationCheck() {}

  /** A producer would wait for these to appear, as it does for a broker that is down. */
  static List<Refusal> unknown(
      List<ProducerRecord<byte[], byte[]>> records, TransactionalProducer producer)
      throws InterruptedException {
    Map<String, Integer> needed = new HashMap<>();
    for (ProducerRecord<byte[], byte[]> record : records) {
      needed.merge(record.topic(), partitionOf(record) + 1, Math::max);
    }
    Map<String, Integer> counts = new HashMap<>();
    for (Map.Entry<String, Integer> need : needed.entrySet()) {
      String topic = need.getKey();
      counts.put(
          topic, KafkaAdmin.isName(topic) ? producer.partitionCount(topic, need.getValue()) : 0);
    }
    List<Refusal> refusals = new ArrayList<>();
    for (int index = 0; index < records.size(); index++) {
      ProducerRecord<byte[], byte[]> record = records.get(index);
      int count = counts.getOrDefault(record.topic(), 0);
      if (partitionOf(record) >= count) {
        refusals.add(
            new Refusal(
                index, count == 0 ? Kind.NO_TOPIC : Kind.FLAW, reason(record, count), null));
      }
    }
    return refusals;
  }

  /** The first record for one of these topics, if there is any. */
  static List<Refusal> denied(
      List<ProducerRecord<byte[], byte[]>> records, Set<String> topics, Throwable cause) {
    String reason =
        "is for topic '%s', on which this client needs the rights WRITE and, to commit its mark, READ";
    return IntStream.range(0, records.size())
        .filter(index -> topics.contains(records.get(index).topic()))
        .limit(1)
        .mapToObj(
            index ->
                new Refusal(
                    index, Kind.NO_RIGHT, reason.formatted(records.get(index).topic()), cause))
        .toList();
  }

  private static String reason(ProducerRecord<?, ?> record, int partitions) {
    if (partitions > 0) {
      return "is for partition %d of topic '%s', which has only %d"
          .formatted(record.partition(), record.topic(), partitions);
    }
    return KafkaAdmin.isName(record.topic())
        ? "is for topic '%s', which does not exist".formatted(record.topic())
        : "is for " + KafkaAdmin.illegal(record.topic());
  }

  private static int partitionOf(ProducerRecord<?, ?> record) {
    return record.partition() == null ? 0 : record.partition();
  }
}
