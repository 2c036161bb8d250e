package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.support.Collector;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.SharedEngine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A committed result is delivered until it is acknowledged. */
class SubscriptionTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final String name = ENGINE.newName();
  private final ListSource<Integer> numbers = ListSource.following(Codec.INT);

  @Test
  void whatIsNotAcknowledgedComesAgainAfterARestartWithItsId() {
    numbers.add("p0", range(0, 5));
    String id;
    try (Job job = start(SubscriptionOptions.defaults())) {
      Collector<Integer> first = Collector.on(results(job), 5, number -> number < 3);
      assertThat(first.awaitValues(5)).isEqualTo(range(0, 5));
      assertThat(Collector.on(results(job), 1, any -> true).ended)
          .failsWithin(PATIENCE)
          .withThrowableThat()
          .withMessageContaining("has a subscriber already");
      id = first.received.get(3).id();
    }
    ENGINE.reopen();

    try (Job job = start(SubscriptionOptions.defaults())) {
      Collector<Integer> second = Collector.on(results(job), 9, any -> true);
      Jobs.catchUp(job);
      assertThat(second.ended).succeedsWithin(PATIENCE);
      assertThat(second.awaitValues(2)).containsExactly(3, 4);
      assertThat(second.received.get(0).id()).isEqualTo(id).isEqualTo("numbers/p0/4");
    }
  }

  @Test
  void onlyWhatIsNotAcknowledgedInTimeComesAgain() {
    numbers.add("p0", range(0, 3));
    AtomicBoolean skipped = new AtomicBoolean();
    try (Job job =
        start(SubscriptionOptions.defaults().redeliveringAfter(Duration.ofMillis(300)))) {
      Collector<Integer> collector =
          Collector.on(results(job), 9, number -> number != 1 || skipped.getAndSet(true));
      Jobs.catchUp(job);
      assertThat(collector.ended).succeedsWithin(PATIENCE);
      assertThat(collector.awaitValues(4)).containsExactlyInAnyOrder(0, 1, 1, 2);
    }
  }

  @Test
  void nothingIsLostOrRepeatedWhenItsSinkIsRestarted() {
    try (Job job = start(SubscriptionOptions.defaults())) {
      Collector<Integer> collector = Collector.on(results(job), Long.MAX_VALUE, any -> true);
      for (int round = 0; round < 4; round++) {
        numbers.add("p0", range(500 * round, 500 * round + 500));
        collector.awaitValues(500 * round + 1);
        ENGINE.restartShard(name, "results", 0);
      }
      Jobs.catchUp(job);
      assertThat(collector.ended).succeedsWithin(PATIENCE);
      assertThat(collector.awaitValues(2000)).isEqualTo(range(0, 2000));
    }
  }

  @Test
  void aSlowSubscriberSlowsTheJobButNotItsClosing() {
    numbers.add("p0", range(0, 10));
    try (Job job = start(SubscriptionOptions.defaults().slowingTheJobAt(10))) {
      Collector<Integer> collector = Collector.on(results(job), 99, any -> false);
      collector.awaitValues(10);
      numbers.add("p0", range(10, 20));
      await().atMost(PATIENCE).until(() -> job.status().read() == 20);
      assertThat(collector.received).hasSize(10);

      collector.received.get(0).acknowledge();
      assertThat(collector.awaitValues(20)).isEqualTo(range(0, 20));
      numbers.add("p0", range(20, 30));
      await().atMost(PATIENCE).until(() -> job.status().read() == 30);
      assertThat(job.drain()).succeedsWithin(PATIENCE);
    }
  }

  @Test
  void aSlowSubscriberIsCutOffOnRequestAndGoesOnFromTheBacklog() {
    numbers.add("p0", range(0, 1));
    try (Job job = start(SubscriptionOptions.defaults().cuttingOffAt(10))) {
      Collector<Integer> slow = Collector.on(results(job), 1, any -> false);
      slow.awaitValues(1);
      numbers.add("p0", range(1, 100));
      Jobs.catchUp(job);
      assertThat(slow.ended)
          .failsWithin(PATIENCE)
          .withThrowableThat()
          .withMessageContaining("cut off");

      assertThat(Collector.on(results(job), 99, any -> true).awaitValues(10))
          .isEqualTo(range(90, 100));
    }
  }

  @Test
  void aSubscriberHearsOfTheJobsFailure() {
    Pipeline pipeline = Pipeline.named(name);
    pipeline
        .source("numbers", numbers)
        .map("invert", Codec.INT, number -> 1 / number)
        .subscription("results");
    try (Job job = ENGINE.start(pipeline)) {
      Collector<Integer> collector = Collector.on(results(job), 1, any -> true);
      numbers.add("p0", List.of(0));
      assertThat(collector.ended)
          .failsWithin(PATIENCE)
          .withThrowableThat()
          .withMessageContaining("'invert'");
    }
  }

  private Job start(SubscriptionOptions options) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline.source("numbers", numbers).subscription("results", options);
    return ENGINE.start(pipeline);
  }

  private static Flow.Publisher<Received<Integer>> results(Job job) {
    return job.subscription("results", Codec.INT);
  }

  private static List<Integer> range(int from, int until) {
    return IntStream.range(from, until).boxed().toList();
  }
}
