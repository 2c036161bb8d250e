package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.support.Collector;
import dev.apus.support.Jobs;
import dev.apus.support.Results;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job is copied after the records 1 and 2, and goes on with 3. Its copy is sent 1, 2 and 30. */
class CopiedLogsTest {
  private static final Duration DAY = Duration.ofDays(1);
  private static final List<Received<Integer>> OF_ORIGINAL = new ArrayList<>();
  private static final List<Received<Integer>> OF_COPY = new ArrayList<>();

  private static Engine engine;
  private static Instant restoredAt;

  @BeforeAll
  static void copy(@TempDir Path folder) {
    engine = Engine.embedded(folder.resolve("state"));
    OF_ORIGINAL.addAll(run("original", 1, 2));
    engine.saveCopy("original", folder.resolve("copy.zip"));
    OF_ORIGINAL.addAll(run("original", 1, 2, 3));
    restoredAt = Instant.now();
    engine.restoreCopy(folder.resolve("copy.zip"), "copy");
    OF_COPY.addAll(run("copy", 1, 2, 30));
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void neitherAProducersRepeatsNorTheLastEpochReachItsSubscribers() {
    assertThat(OF_COPY).map(Received::value).containsExactly(30, 30);
  }

  @Test
  void itUsesNoIdThatTheOriginalHasUsedBeforeOrSince() {
    assertThat(Stream.concat(OF_ORIGINAL.stream(), OF_COPY.stream()).map(Received::id))
        .hasSize(8)
        .doesNotHaveDuplicates();
  }

  @Test
  void itsStreamsAreReplayedOnlyFromTheCopyOn() {
    for (String stream : List.of("numbers", "kept")) {
      Replay<Integer, ?> replay = engine.journal().replay("copy", stream, Codec.INT);
      assertThatThrownBy(replay::check).hasMessageContaining("does not have its first records");

      Results<Integer> results = new Results<>(Codec.INT);
      Pipeline again = Pipeline.named(stream);
      again.source("history", replay.since(restoredAt)).sink("results", results.sink());
      engine.start(again).await();
      assertThat(results.records()).containsExactly(30);
    }
  }

  /** Returns what two subscribers get: one before a Transform, and one after it. */
  private static List<Received<Integer>> run(String name, int... records) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    DataStream<Integer> numbers = pipeline.inbox("numbers", Codec.INT, DAY).journaled("kept", DAY);
    numbers.subscription("read");
    numbers
        .<Integer>transform("pass", Codec.INT, (context, out) -> out::emit)
        .subscription("passed");
    try (Job job = engine.start(pipeline)) {
      for (int i = 0; i < records.length; i++) {
        job.inbox("numbers", Codec.INT).send(records[i], "p", i + 1).toCompletableFuture().join();
      }
      Jobs.catchUp(job);
      List<Received<Integer>> all = new ArrayList<>();
      for (String subscription : List.of("read", "passed")) {
        Collector<Integer> subscriber =
            Collector.on(job.subscription(subscription, Codec.INT), 99, any -> true);
        assertThat(subscriber.ended).succeedsWithin(Duration.ofSeconds(60));
        all.addAll(subscriber.received);
      }
      return all;
    }
  }
}
