package dev.apus.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.time.Watermarks;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobMetricsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static Engine engine;

  private final MeterRegistry registry = new SimpleMeterRegistry();

  @BeforeAll
  static void startEngine(@TempDir Path folder) {
    engine = Engine.embedded(folder);
  }

  @AfterAll
  static void closeEngine() {
    engine.close();
  }

  @Test
  void metersShowEachStepsFiguresThoughNobodyHoldsTheBinder() {
    try (Job job = engine.start(pipeline("figures"))) {
      JobMetrics.of(job).bindTo(registry);
      System.gc();
      assertThat(value("apus.job.running")).isEqualTo(1);
      send(job, 10);
      job.catchUp().toCompletableFuture().join();

      assertThat(value("apus.step.records.in", "step", "even")).isEqualTo(10);
      assertThat(value("apus.step.records.out", "step", "even")).isEqualTo(5);
      assertThat(value("apus.step.records.out", "kind", "sink")).isEqualTo(5);
      assertThat(value("apus.step.keys.live", "step", "count")).isEqualTo(5);
      assertThat(value("apus.step.state", "step", "count")).isPositive();
      assertThat(value("apus.step.journal", "step", "numbers"))
          .isEqualTo(job.status().steps().get(0).journalBytes())
          .isPositive();
      assertThat(
              registry
                  .get("apus.step.watermark.lag")
                  .tag("step", "numbers")
                  .timeGauge()
                  .value(TimeUnit.DAYS))
          .as("the times are of 1970")
          .isBetween(50 * 365.0, 500 * 365.0);
      assertThat(registry.find("apus.step.state").tag("step", "even").meters()).isEmpty();
      await().atMost(PATIENCE).until(() -> value("apus.job.running") == 0);
      assertThat(value("apus.job.failed")).isZero();
    }
  }

  @Test
  void kindsAreSpelledAsTheJournalSpellsThem() {
    try (Job job = engine.start(pipeline("kinds"))) {
      JobMetrics.of(job).bindTo(registry);

      assertThat(registry.get("apus.step.records.in").meters())
          .map(meter -> meter.getId().getTag("step") + " " + meter.getId().getTag("kind"))
          .containsExactlyInAnyOrderElementsOf(
              engine.journal().writes("kinds").stream()
                  .map(step -> step.step() + " " + step.kind().label())
                  .toList())
          .contains("numbers swift-source");
    }
  }

  @Test
  void aContinuedJobTakesTheMetersOverAndCountsFromZero() {
    JobMetrics first;
    try (Job job = engine.start(pipeline("again"))) {
      first = JobMetrics.of(job);
      first.bindTo(registry);
      send(job, 10);
      job.catchUp().toCompletableFuture().join();
    }
    int meters = registry.getMeters().size();

    try (Job job = engine.start(pipeline("again"))) {
      await().atMost(PATIENCE).until(() -> job.status().placement().size() == 2);
      try (JobMetrics second = JobMetrics.of(job)) {
        second.bindTo(registry);
        first.close();
        send(job, 4);
        job.catchUp().toCompletableFuture().join();

        assertThat(registry.getMeters()).hasSize(meters);
        assertThat(job.status().read()).isEqualTo(14);
        assertThat(value("apus.step.records.in", "step", "numbers")).isEqualTo(4);
      }
      assertThat(registry.getMeters()).isEmpty();
    }
  }

  @Test
  void closingLeavesTheMetersOfOtherJobs() {
    try (Job one = engine.start(pipeline("one"));
        Job other = engine.start(pipeline("other"))) {
      JobMetrics.of(other).bindTo(registry);
      try (JobMetrics metrics = JobMetrics.of(one)) {
        metrics.bindTo(registry);
      }
      assertThat(registry.getMeters())
          .extracting(meter -> meter.getId().getTag("job.name"))
          .containsOnly("other");
    }
  }

  private static Pipeline pipeline(String name) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .inbox("numbers", Codec.LONG)
        .watermarks(Watermarks.ofMillis(n -> n, Duration.ZERO))
        .filter("even", n -> n % 2 == 0)
        .keyBy(n -> n, Codec.LONG)
        .count("count")
        .sink("out", Sinks.discarding());
    return pipeline;
  }

  private static void send(Job job, int count) {
    LongStream.range(0, count)
        .mapToObj(n -> job.inbox("numbers", Codec.LONG).send(n).toCompletableFuture())
        .toList()
        .forEach(CompletableFuture::join);
  }

  private double value(String name, String... tags) {
    Meter meter = registry.get(name).tags(tags).meter();
    return meter.measure().iterator().next().getValue();
  }
}
