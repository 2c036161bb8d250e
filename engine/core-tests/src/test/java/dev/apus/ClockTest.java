package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.function.Timers;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.TimeDomain;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that has run by a clock that was a year ahead, for long enough to be believed. */
class ClockTest {
  private static final long YEAR = Duration.ofDays(365).toMillis();

  @ParameterizedTest(name = "stopped meanwhile: {0}")
  @ValueSource(booleans = {false, true})
  void processingTimeTimersAndVisitsFollowTheCorrection(boolean isStopped) {
    Simulation.forSeeds(
        20,
        simulation -> {
          ListSource<Long> keys = ListSource.following(Codec.LONG).add("p0", List.of(1L));
          Results<Long> fired = new Results<>(Codec.LONG);
          AtomicInteger visits = new AtomicInteger();
          simulation.start(reminders(keys, fired, visits));
          simulation.runUntil(() -> fired.size() == 1 && visits.get() > 0);

          if (isStopped) {
            simulation.drain();
          }
          simulation.setClockBack(YEAR);
          if (isStopped) {
            simulation.start(simulation.graph());
          }
          long corrected = simulation.now();
          visits.set(0);
          keys.add("p0", List.of(2L));

          simulation.runUntil(() -> fired.size() == 2 && visits.get() > 0);
          assertThat(fired.records().get(1)).isBetween(corrected + 2000, simulation.now());
          assertThat(simulation.now() - corrected).isLessThan(60_000);
        });
  }

  private static Pipeline reminders(
      ListSource<Long> keys, Results<Long> fired, AtomicInteger visits) {
    Pipeline pipeline = Pipeline.named("clock").parallelism(2);
    pipeline
        .source("keys", keys)
        .keyBy(key -> key, Codec.LONG)
        .transform(
            "remind",
            Codec.LONG,
            (context, out) -> {
              Timers timers = context.timers();
              context.onTimer(timer -> out.emit(context.now()));
              context.onVisit(Duration.ofSeconds(1), 100, key -> visits.incrementAndGet());
              return key -> {
                timers.set(TimeDomain.PROCESSING_TIME, context.now() + 2000);
                timers.set(TimeDomain.PROCESSING_TIME, Long.MAX_VALUE - 1);
              };
            })
        .sink("fired", fired.sink());
    return pipeline;
  }
}
