package dev.apus;

import static dev.apus.support.Jobs.catchUp;
import static dev.apus.support.Jobs.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.apus.StepStatus.Input;
import dev.apus.StepStatus.Kind;
import dev.apus.StepStatus.Routing;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import dev.apus.time.Watermarks;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The figures that the dashboard and the metrics show. */
class StatusTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine(Settings.defaults());

  private final Pipeline pipeline = Pipeline.named(ENGINE.newName()).parallelism(2);

  @Test
  void eachStepHasItsPlaceAndItsOwnCounts() {
    DataStream<Long> even =
        pipeline.source("numbers", numbers(100)).filter("even", n -> n % 2 == 0);
    count(even.union(pipeline.source("more", numbers(7))).keyBy(n -> n % 10, Codec.LONG))
        .sink("counts", new Results<>(Codec.LONG).sink());
    try (Job job = ENGINE.start(pipeline)) {
      assertThat(job.status().steps()).hasSize(5);
      catchUp(job);

      assertThat(job.status().steps())
          .extracting(
              StepStatus::name,
              StepStatus::kind,
              StepStatus::runsIn,
              StepStatus::recordsIn,
              StepStatus::recordsOut)
          .containsExactlyInAnyOrder(
              tuple("numbers", Kind.SOURCE, "numbers", 100L, 100L),
              tuple("even", Kind.SWIFT_MAP, "numbers", 100L, 50L),
              tuple("more", Kind.SOURCE, "more", 7L, 7L),
              tuple("count", Kind.TRANSFORM, "count", 57L, 57L),
              tuple("counts", Kind.SINK, "count", 57L, 57L));
      StepStatus count = step(job, "count");
      assertThat(count.inputs())
          .containsExactly(
              new Input("even", "out", Routing.KEY), new Input("more", "out", Routing.KEY));
      assertThat(count.liveKeys()).isEqualTo(8);
      assertThat(count.unacknowledgedBatches()).isZero();
      assertThat(count.watermark()).isEmpty();
      assertThat(step(job, "even").journalBytes()).isZero();
      assertThat(job.status().lastFailure()).isEmpty();
    }
  }

  @Test
  void writesAreThoseThatTheJournalHas(@TempDir Path folder) {
    count(pipeline.source("numbers", numbers(1000)).keyBy(n -> n, Codec.LONG));
    try (Engine engine = Engine.embedded(folder);
        Job job = engine.start(pipeline)) {
      catchUp(job);
      assertThat(engine.journal().writes(job.name()))
          .hasSize(2)
          .allSatisfy(
              stored -> {
                assertThat(step(job, stored.step()).commits())
                    .isPositive()
                    .isEqualTo(stored.writes());
                assertThat(step(job, stored.step()).journalBytes()).isEqualTo(stored.bytes());
              });
    }
  }

  @Test
  void stateThatIsSpilledStillCounts(@TempDir Path folder) {
    int keys = 40_000;
    count(pipeline.source("numbers", numbers(keys)).keyBy(n -> n, Codec.LONG));
    Settings small = Settings.defaults().withStateMemory(1 << 20).withLiveKeys(0);
    try (Engine engine = Engine.embedded(folder, small);
        Job job = engine.start(pipeline)) {
      catchUp(job);
      assertThat(step(job, "count").stateBytes()).isBetween(50L * keys, 150L * keys);
    }
  }

  @Test
  void aSinkThatIsStuckShowsAsBackPressureBeforeIt() {
    CountDownLatch released = new CountDownLatch(1);
    pipeline
        .source("numbers", numbers(1_000_000))
        .sink("stuck", Sinks.delivering(Codec.LONG, delivery -> released.await()));
    try (Job job = ENGINE.start(pipeline)) {
      try {
        await().atMost(PATIENCE).until(() -> step(job, "numbers").backPressure() > 0.9);
        assertThat(step(job, "numbers").backPressure()).isLessThanOrEqualTo(1);
        assertThat(step(job, "numbers").unacknowledgedBatches()).isPositive();
      } finally {
        released.countDown();
      }
      await().atMost(PATIENCE).until(() -> step(job, "numbers").backPressure() == 0);
    }
  }

  @Test
  void watermarksAndCommitsShowWhileTheJobRuns() {
    ListSource<Long> times = numbers(5001);
    count(
        pipeline
            .parallelism(1)
            .source("times", times)
            .watermarks(Watermarks.ofMillis(n -> n, Duration.ofSeconds(1)))
            .keyBy(n -> 0L, Codec.LONG));
    try (Job job = ENGINE.start(pipeline)) {
      await()
          .atMost(PATIENCE)
          .until(
              () -> {
                times.add("p0", List.of(5000L));
                return step(job, "count").commitLatency().isPresent();
              });
      assertThat(List.of(step(job, "times"), step(job, "count")))
          .allSatisfy(step -> assertThat(step.watermark()).contains(Instant.ofEpochMilli(4000)));
    }
  }

  @Test
  void onlyTheLatestRejectionsAreKept() {
    pipeline
        .parallelism(1)
        .source("numbers", numbers(50))
        .<Long>transform("refuse", Codec.LONG, (context, out) -> n -> context.reject("unwanted"))
        .deadLetters()
        .sink("letters", new Results<>(BadRecord.CODEC).sink());
    try (Job job = ENGINE.start(pipeline)) {
      catchUp(job);
      assertThat(step(job, "refuse").rejected()).isEqualTo(50);
      assertThat(step(job, "refuse").recordsOut()).isZero();
      assertThat(job.status().recentRejections())
          .extracting(rejection -> rejection.record().text())
          .hasSize(20)
          .startsWith("49")
          .endsWith("30");
    }
  }

  @Test
  void theLastFailureIsOneThatRestartedASubtask() {
    AtomicBoolean hasFailed = new AtomicBoolean();
    pipeline
        .source("numbers", numbers(1))
        .sink(
            "shaky",
            Sinks.delivering(
                Codec.LONG,
                delivery -> {
                  if (hasFailed.compareAndSet(false, true)) {
                    throw new IllegalStateException("not now");
                  }
                }));
    Instant before = Instant.now().minusSeconds(1);
    try (Job job = ENGINE.start(pipeline)) {
      catchUp(job);
      JobStatus.Failure failure = job.status().lastFailure().orElseThrow();
      assertThat(failure.message()).contains("Restarting", job.name(), "'shaky'", "not now");
      assertThat(failure.time()).isBetween(before, job.status().reportedAt());
    }
  }

  @Test
  void theLastFailureIsOneThatStoppedTheJob() {
    pipeline.source("numbers", numbers(1)).map("divide", Codec.LONG, n -> 1 / n);
    try (Job job = ENGINE.start(pipeline)) {
      assertThatThrownBy(job::await).hasMessageContaining("divide");
      assertThat(job.status().lastFailure().orElseThrow().message()).contains("divide", "by zero");
    }
  }

  private static ListSource<Long> numbers(int count) {
    return ListSource.following(Codec.LONG).add("p0", LongStream.range(0, count).boxed().toList());
  }

  private static StepStatus step(Job job, String name) {
    return job.status().steps().stream()
        .filter(step -> step.name().equals(name))
        .findAny()
        .orElseThrow();
  }
}
