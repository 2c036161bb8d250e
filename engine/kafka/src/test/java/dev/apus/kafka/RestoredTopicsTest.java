package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Backups;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Restore;
import dev.apus.Settings;
import dev.apus.codec.Codec;
import dev.apus.connector.SinkContext;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that are backed up, go on, and are then restored into another state folder. */
class RestoredTopicsTest extends Rig {
  private static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");

  @TempDir Path folder;

  @Test
  void recordsSinceTheBackupComeAgainAndTheGroupsOffsetsDoNotWaitForBackups() {
    String in = broker.newTopic(1);
    String out = broker.newTopic(1);
    Pipeline pipeline = copying(in, sinkTo(out));
    send(in, 0, "1");
    Settings backingUp = Settings.defaults().withBackups(Backups.in(folder.resolve("backups")));
    try (Engine lost = Engine.embedded(folder.resolve("lost"), backingUp);
        Job job = lost.start(pipeline)) {
      assertCommitted(out, "1");
      backUp(job);
      send(in, 0, "2");
      assertCommitted(out, "1", "2");
      job.catchUp();
      job.await();
    }
    try (KafkaAdmin admin = new KafkaAdmin(new Clients(broker.settings()))) {
      soon().until(() -> admin.groupOffsets("apus-" + name + "-in", false).containsValue(2L));
    }

    send(in, 0, "3");
    restoreAndCatchUp(pipeline);

    soon().until(() -> broker.committedValues(out).contains("3"));
    assertThat(broker.committedValues(out))
        .isIn(List.of("1", "2", "2", "3"), List.of("1", "2", "1", "2", "3"));
  }

  @Test
  void aMirrorEndsUpEqualToItsTableThoughATransactionWasLeftOpen() {
    String out = broker.newTopic(2, COMPACTED);
    Pipeline pipeline = mirroring(out);
    try (KafkaProducer<String, String> open = producer(Map.of("transactional.id", name))) {
      try (Engine lost = Engine.embedded(folder.resolve("lost"));
          Job job = lost.start(pipeline)) {
        put(job, "a=1", "b=1");
        soon().until(() -> rowsOf(out).size() == 2);
        backUp(job);
        open.initTransactions();
        open.beginTransaction();
        open.send(new ProducerRecord<>(out, 0, "aborted", "1"));
        open.send(new ProducerRecord<>(out, 1, "aborted", "1"));
        open.flush();
        put(job, "a=2", "b=", "c=1", "d=1");
        job.catchUp();
        job.await();
      }

      restoreAndCatchUp(pipeline, "d=2");
      open.abortTransaction();
    }

    Map<String, String> table = Map.of("a", "a=1", "b", "b=1", "d", "d=2");
    soon().untilAsserted(() -> assertThat(rowsOf(out)).isEqualTo(table));
  }

  @Test
  void moreKeysThanAreRememberedAreAllDeletedInTheirOwnPartitions() throws Exception {
    String out = broker.newTopic(2, COMPACTED);
    String padding = "-".repeat(100_000);
    Map<String, Object> compressed = Map.of("compression.type", "lz4");
    try (KafkaProducer<String, String> producer = producer(compressed)) {
      for (int key = 0; key < 180; key++) {
        producer.send(new ProducerRecord<>(out, 0, key + padding, "1"));
      }
      producer.send(new ProducerRecord<>(out, 0, 0 + padding, "forgotten by now"));
      for (String key : List.of("twice", "twice", 0 + padding)) {
        producer.send(new ProducerRecord<>(out, 1, key, "1"));
      }
    }

    kafka
        .with(compressed)
        .mirror(out, StringSerializer::new, StringSerializer::new)
        .clear(new Context(name, "id", "out", 1, 0, 1, 1, "", Optional.empty()));

    soon().until(() -> broker.committed(out).size() >= 184 + 183);
    assertThat(broker.committed(out))
        .filteredOn(record -> record.value() == null)
        .extracting(record -> record.partition() + ":" + record.key().replace("-", ""))
        .containsExactlyElementsOf(
            Stream.concat(
                    IntStream.range(0, 180).mapToObj(key -> "0:" + key),
                    Stream.of("0:0", "1:twice", "1:0"))
                .toList());
  }

  private Pipeline mirroring(String to) {
    Pipeline pipeline = Pipeline.named(name).parallelism(2);
    pipeline
        .inbox("in", Codec.STRING)
        .keyBy(row -> row.substring(0, 1), Codec.STRING)
        .toTable("rows", row -> row.endsWith("="))
        .mirror("out", kafka.mirror(to, StringSerializer::new, StringSerializer::new));
    return pipeline;
  }

  private void backUp(Job job) {
    job.backUp(folder.resolve("backups")).toCompletableFuture().join();
  }

  private void restoreAndCatchUp(Pipeline pipeline, String... rows) {
    Restore.from(folder.resolve("backups")).into(folder.resolve("restored"));
    try (Engine restored = Engine.embedded(folder.resolve("restored"));
        Job job = restored.start(pipeline)) {
      put(job, rows);
      job.catchUp();
      job.await();
    }
  }

  private static void put(Job job, String... rows) {
    for (String row : rows) {
      job.inbox("in", Codec.STRING).send(row).toCompletableFuture().join();
    }
  }

  private static Map<String, String> rowsOf(String topic) {
    Map<String, String> rows = new HashMap<>();
    broker.committed(topic).forEach(record -> rows.compute(record.key(), (k, v) -> record.value()));
    return rows;
  }

  private record Context(
      String job,
      String jobId,
      String step,
      int generation,
      int subtask,
      int parallelism,
      long claim,
      String id,
      Optional<Position> position)
      implements SinkContext {}
}
