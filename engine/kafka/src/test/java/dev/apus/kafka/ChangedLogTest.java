package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Pipeline;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kafka changes what a job has read while the job is down. */
class ChangedLogTest extends Rig {
  /** One restart of the broker, which is slow, serves two cases. */
  @Test
  @Tag(OLDEST_CLIENTS)
  void aTruncationIsToldFromAMereChangeOfLeader() throws Exception {
    String topic = broker.newTopic(2);
    send(topic, 0, "a", "b");
    Path segment = broker.folderOf(new TopicPartition(topic, 0)).resolve("0".repeat(20) + ".log");
    long kept = Files.size(segment);
    send(topic, 0, "lost", "lost");
    send(topic, 1, "intact");
    catchUp(collecting(valuesOf(topic)));
    broker.stopBroker();
    try {
      truncate(segment, kept);
    } finally {
      broker.restartBroker();
    }
    send(topic, 0, "c", "d", "e");
    assertThatThrownBy(() -> catchUp(collecting(valuesOf(topic))))
        .hasMessageContainingAll("Offsets 2 to 3 of " + topic + "-0", "skippingDeleted");

    // The position in the other partition moves past what only the new leader wrote.
    try (KafkaProducer<String, String> producer = producer(Map.of("transactional.id", name))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, 1, null, "aborted")).get();
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, 1, null, "aborted")).get();
      producer.abortTransaction();
    }
    results.clear();
    List<KafkaSource.Gap> gaps = new CopyOnWriteArrayList<>();
    catchUp(collecting(valuesOf(topic).skippingDeleted(gaps::add)));
    assertThat(gaps).containsExactly(new KafkaSource.Gap(topic + "-0", 2, 3));
    send(topic, 1, "f");
    soon().until(() -> broker.committedValues(topic).contains("f"));
    catchUp(collecting(valuesOf(topic)));
    assertThat(results).containsExactly("c", "d", "e", "f");
  }

  @Test
  void recordsThatWereCompactedWhileUnderWayStopTheJobUntilThatIsAccepted() throws Exception {
    String topic = broker.newTopic(1, Map.of("min.cleanable.dirty.ratio", "0", "segment.ms", "1"));
    sendKeyed(topic, "a1", "b1", "a2");
    assertThatThrownBy(() -> catchUp(spreading(topic, "no spaces", 1)))
        .hasMessageContaining("no spaces");
    ConfigEntry compact = new ConfigEntry("cleanup.policy", "compact");
    broker
        .admin()
        .incrementalAlterConfigs(
            Map.of(
                new ConfigResource(ConfigResource.Type.TOPIC, topic),
                List.of(new AlterConfigOp(compact, AlterConfigOp.OpType.SET))))
        .all()
        .get();
    sendKeyed(topic, "c1");
    soon().until(() -> !broker.committedValues(topic).contains("a1"));
    String out = broker.newTopic(1);
    assertThatThrownBy(() -> catchUp(spreading(topic, out, 1)))
        .hasMessageContainingAll("compaction", "version", "acceptLossOrRepeats(\"in\")");

    catchUp(spreading(topic, out, 2).acceptLossOrRepeats("in"));
    soon().until(() -> broker.committedValues(out).contains("c1"));
    assertThat(broker.committedValues(out).stream().distinct()).containsExactly("b1", "a2", "c1");
  }

  private static void sendKeyed(String topic, String... values) {
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      Stream.of(values)
          .forEach(
              value -> producer.send(new ProducerRecord<>(topic, value.substring(0, 1), value)));
    }
  }

  /** The broker makes its indexes and producers' snapshots again from the log. */
  private static void truncate(Path segment, long size) throws Exception {
    try (FileChannel log = FileChannel.open(segment, StandardOpenOption.WRITE);
        Stream<Path> files = Files.list(segment.getParent())) {
      log.truncate(size);
      for (Path file : files.toList()) {
        if (file.toString().matches(".*(index|snapshot)")) {
          Files.delete(file);
        }
      }
    }
  }

  /** A source that has only a fused sink reads nothing again. */
  private Pipeline spreading(String from, String to, int version) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline.source("in", valuesOf(from)).version(version).rebalance().sink("out", sinkTo(to));
    return pipeline;
  }
}
