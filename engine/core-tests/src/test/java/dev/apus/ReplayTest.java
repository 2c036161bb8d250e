package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.connector.Source;
import dev.apus.internal.drivers.node.Shards;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new job, with new code, reads what another has journaled. */
class ReplayTest {
  record Old(String key, long time) {}

  record Wider(long time, Optional<String> note) {}

  private static final Codec<Old> OLD = Codec.ofRecord(Old.class);

  @TempDir Path folder;
  private Engine engine;
  private int copies;

  @BeforeEach
  void open() {
    engine = Engine.embedded(folder);
  }

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void aSourcesStreamKeepsItsPartitionsAndSoItsLateRecords() {
    ListSource<Old> source = ListSource.following(OLD);
    for (int round = 0; round < 3; round++) {
      long base = 100L * round;
      source
          .add("early", List.of(new Old("e", base + 9), new Old("e", base)))
          .add("far", List.of(new Old("f", 9000 + base)));
      Pipeline pipeline = Pipeline.named("first").parallelism(1 + round);
      pipeline.source("events", source).journaled("history", Duration.ofDays(1));
      try (Job job = engine.start(pipeline)) {
        Jobs.catchUp(job);
      }
    }

    Results<Long> late = new Results<>(Codec.LONG);
    Pipeline again = Pipeline.named("again");
    again
        .source("events", engine.journal().replay("first", "history", Codec.ofRecord(Wider.class)))
        .watermarks(Watermarks.ofMillis(Wider::time, Duration.ZERO))
        .keyBy(event -> 0, Codec.INT)
        .window(Windows.tumbling(Duration.ofDays(1)))
        .reduce("window", (a, b) -> a)
        .late()
        .map("times", Codec.LONG, Wider::time)
        .sink("late", late.sink());
    Job job = engine.start(again);
    job.await();

    assertThat(job.status().read()).isEqualTo(9);
    assertThat(late.records()).containsExactly(0L, 100L, 200L);
  }

  @Test
  void anInboxIsReadFromATimeAndFollowed() {
    Inbox<Integer> inbox = inboxRetaining(Duration.ofDays(1));
    Results<Integer> followed = new Results<>(Codec.INT);
    engine.start(copying(history().following(), followed));
    inbox.send(1).toCompletableFuture().join();
    Instant between = Instant.now().plusMillis(2);
    await().until(() -> Instant.now().isAfter(between));
    inbox.send(2).toCompletableFuture().join();

    assertThat(read(history())).containsExactly(1, 2);
    assertThat(read(history().since(between))).containsExactly(2);
    assertThat(read(history().since(between.plusSeconds(3600)))).isEmpty();
    await().untilAsserted(() -> assertThat(followed.records()).containsExactly(1, 2));
  }

  @Test
  void aReplayFromBeforeWhatIsRetainedSaysWhatIs() {
    Instant began = Instant.now();
    inboxRetaining(Duration.ofMillis(50)).send(1).toCompletableFuture().join();

    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () ->
                assertThatThrownBy(history()::check)
                    .hasMessageContaining("does not have its first records"));
    assertThatThrownBy(() -> read(history().since(began)))
        .hasMessageContainingAll("'numbers' of job 'first'", "retains what was journaled since 2");
    assertThat(read(history().since(Instant.now()))).isEmpty();
  }

  @Test
  void aStreamThatWasJournaledOnlyLaterDoesNotPassForWhole() {
    ListSource<Integer> numbers = ListSource.following(Codec.INT).add("p0", List.of(1));
    Pipeline without = Pipeline.named("first");
    without.source("source", numbers);
    try (Job job = engine.start(without)) {
      Jobs.catchUp(job);
    }
    engine.start(journaling(numbers, Duration.ofDays(1)));

    assertThatThrownBy(() -> read(history()))
        .hasMessageContaining("does not have its first records");
  }

  @Test
  void aFollowerGoesOnAfterWhatItReadHasExpiredAndStopsIfItMissedAny() {
    ListSource<Integer> numbers = ListSource.following(Codec.INT);
    Results<Integer> followed = new Results<>(Codec.INT);
    engine.start(journaling(numbers, Duration.ofSeconds(2)));
    Pipeline follower = copying(history().following(), followed);
    try (Job job = engine.start(follower)) {
      numbers.add("a", List.of(1)).add("b", List.of(2));
      await().until(() -> followed.size() == 2);
      assertThat(job.completion()).isNotDone();
    }
    awaitExpiryOfAll();

    Job again = engine.start(follower);
    numbers.add("a", List.of(3)).add("c", List.of(4));
    await()
        .untilAsserted(() -> assertThat(followed.records()).containsExactlyInAnyOrder(1, 2, 3, 4));
    again.close();
    awaitExpiryOfAll();
    numbers.add("b", List.of(5));
    await().until(() -> retained() > 0);
    awaitExpiryOfAll();
    assertThatThrownBy(() -> engine.start(follower).await())
        .hasMessageContaining("does not have all from record");
  }

  @Test
  void aStreamThatIsNotThereOrOfAnotherTypeIsRefusedAndOneThatIsDroppedIsErased() {
    Pipeline pipeline = Pipeline.named("first");
    ListSource<Integer> numbers = ListSource.following(Codec.INT).add("p0", List.of(1));
    pipeline.source("source", numbers).journaled("numbers", Duration.ofDays(1));
    try (Job job = engine.start(pipeline)) {
      Jobs.catchUp(job);
    }
    assertThatThrownBy(() -> engine.journal().replay("first", "source", Codec.INT))
        .hasMessageContainingAll("no stream 'source'", "[numbers]");
    assertThatThrownBy(engine.journal().replay("first", "numbers", OLD)::check)
        .hasMessageContainingAll("holds int", "Old");

    Pipeline without = Pipeline.named("first");
    without.source("source", numbers);
    engine.start(without.dropStep("numbers"));
    assertThatThrownBy(this::history).hasMessageContaining("no stream 'numbers'");
  }

  private void awaitExpiryOfAll() {
    await().atMost(Duration.ofSeconds(60)).until(() -> retained() == 0);
  }

  private int retained() {
    return Shards.retainedRecords(Insides.nodeOf(engine), "first", "numbers");
  }

  private static Pipeline journaling(Source<Integer, ?> source, Duration retention) {
    Pipeline pipeline = Pipeline.named("first");
    pipeline.source("source", source).journaled("numbers", retention);
    return pipeline;
  }

  private Inbox<Integer> inboxRetaining(Duration retention) {
    Pipeline pipeline = Pipeline.named("first");
    pipeline.inbox("numbers", Codec.INT, retention).sink("out", Sinks.discarding());
    return engine.start(pipeline).inbox("numbers", Codec.INT);
  }

  private Replay<Integer, ?> history() {
    return engine.journal().replay("first", "numbers", Codec.INT);
  }

  private List<Integer> read(Source<Integer, ?> source) {
    Results<Integer> results = new Results<>(Codec.INT);
    engine.start(copying(source, results)).await();
    return results.records();
  }

  private Pipeline copying(Source<Integer, ?> source, Results<Integer> results) {
    Pipeline pipeline = Pipeline.named("copy-" + ++copies);
    pipeline.source("history", source).sink("results", results.sink());
    return pipeline;
  }
}
