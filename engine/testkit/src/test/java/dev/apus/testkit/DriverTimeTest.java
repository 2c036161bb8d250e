package dev.apus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.function.Timers;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class DriverTimeTest {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final Watermarks<Long> IN_ORDER = Watermarks.ofMillis(time -> time, Duration.ZERO);
  private static final TestSettings TWO_PARTITIONS =
      TestSettings.defaults().withPartitions("in", 2);

  @Test
  void timersFireAtTheirOwnTimesAsTheClockPassesThem() {
    Pipeline daily =
        Pipelines.keyed(
            words ->
                words.transform(
                    "daily",
                    Codec.LONG,
                    (context, out) -> {
                      Timers timers = context.timers();
                      context.onTimer(
                          timer -> {
                            out.emit(context.now());
                            timers.set(TimeDomain.PROCESSING_TIME, context.now() + DAY);
                          });
                      return word -> timers.set(TimeDomain.PROCESSING_TIME, context.now() + DAY);
                    }));
    try (PipelineDriver driver =
        PipelineDriver.start(daily, TestSettings.defaults().withClockAt(Instant.EPOCH))) {
      TestOutput<Long> out = driver.output("out", Long.class);
      driver.input("in", String.class).send("a");

      driver.advanceClock(Duration.ofMillis(DAY - 1));
      assertThat(out.takeNew()).isEmpty();
      driver.advanceClock(Duration.ofMillis(1));
      assertThat(out.takeNew()).containsExactly(DAY);
      driver.advanceClock(Duration.ofDays(364));
      assertThat(out.takeNew()).hasSize(364).startsWith(2 * DAY, 3 * DAY).endsWith(365 * DAY);
      assertThat(driver.now()).isEqualTo(Instant.ofEpochMilli(365 * DAY));
      assertThatThrownBy(() -> driver.advanceClock(Duration.ofSeconds(-1)))
          .hasMessageContaining("cannot go back");
    }
  }

  @Test
  void aWindowWaitsForEveryPartition() {
    try (PipelineDriver driver = PipelineDriver.start(sums(IN_ORDER), TWO_PARTITIONS)) {
      TestInput<Long> in = driver.input("in", Long.class);
      TestOutput<Long> out = driver.output("out", Long.class);

      in.send(1L, 12L, 25L);
      assertThat(out.takeNew()).isEmpty();
      in.partition(1).send(2L, 13L);
      assertThat(out.takeNew()).containsExactly(3L);
      in.partition(1).end();
      assertThat(out.takeNew()).containsExactly(25L);
      driver.endInput();
      assertThat(out.takeNew()).containsExactly(25L);
    }
  }

  @Test
  void aPartitionGoesIdleByTheDriversClockInSpiteOfCrashes() {
    try (PipelineDriver driver =
        PipelineDriver.start(sums(IN_ORDER.idleAfter(Duration.ofMinutes(10))), TWO_PARTITIONS)) {
      TestOutput<Long> out = driver.output("out", Long.class);
      driver.input("in", Long.class).send(1L);
      driver.advanceClock(Duration.ofMinutes(6));
      driver.input("in", Long.class).send(12L);
      assertThat(out.takeNew()).isEmpty();

      driver.advanceClock(Duration.ofMinutes(6));
      assertThat(out.takeNew()).containsExactly(1L);
    }
  }

  /** Adds up the times in windows of 10 ms. */
  private static Pipeline sums(Watermarks<Long> watermarks) {
    return Pipelines.of(
        Codec.LONG,
        in ->
            in.watermarks(watermarks)
                .keyBy(time -> 0, Codec.INT)
                .window(Windows.tumbling(Duration.ofMillis(10)))
                .reduce("sum", Long::sum)
                .map("value", Codec.LONG, result -> result.value()));
  }
}
