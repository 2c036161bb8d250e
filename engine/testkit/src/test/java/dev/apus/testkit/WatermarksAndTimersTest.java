package dev.apus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.KeyedState;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.codec.Codec;
import dev.apus.function.Timer;
import dev.apus.function.Timers;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Setting the watermark, and listing timers. */
class WatermarksAndTimersTest {
  record Ride(String id, boolean starts, Instant time) {}

  private static final Instant NOON = Instant.parse("2024-03-01T12:00:00Z");
  private static final Instant DUE = NOON.plus(Duration.ofHours(2));
  private static final Duration DELAY = Duration.ofMinutes(1);
  private static final Watermarks<Ride> TIMES = Watermarks.of(Ride::time, DELAY);
  private static final ValueSpec<Instant> DEADLINE = States.value("deadline", Instant.class);

  private final Pipeline pipeline = Pipeline.named("rides");
  private SourceStream<Ride> rides;
  private KeyedState<String, Instant> deadlines;
  private DataStream<String> alerts;
  private PipelineDriver driver;

  @AfterEach
  void close() {
    driver.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLongRideRaisesAnAlertAsSoonAsTheWatermarkPassesTwoHours(boolean isInbox) {
    start(isInbox, TIMES, 1);
    driver.input(rides).send(new Ride("short", true, NOON), new Ride("long", true, NOON));
    assertThat(driver.timers(deadlines, "short"))
        .containsExactly(new Timer(TimeDomain.EVENT_TIME, DUE));

    driver.input(rides).send(new Ride("short", false, NOON.plusSeconds(600)));
    assertThat(driver.timers(deadlines, "short")).isEmpty();

    driver.advanceClock(Duration.ofDays(365));
    assertThat(alerts()).isEmpty();
    driver.setWatermark(DUE);
    assertThat(alerts()).isEmpty();
    assertThat(driver.timers("watch", "long")).hasSize(1);

    driver.setWatermark(DUE.plusMillis(1));
    assertThat(alerts()).containsExactly("long");
    assertThat(driver.timers(deadlines, "long")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theSlowestPartitionHoldsTheWatermark(boolean isInbox) {
    start(isInbox, TIMES, 4);
    TestInput<Ride> first = driver.input(rides).send(new Ride("long", true, NOON));
    first.setWatermark(DUE.plusSeconds(60));
    first.partition(1).setWatermark(DUE.plusSeconds(1));
    first.partition(2).end();
    assertThat(alerts()).isEmpty();

    driver.setWatermark(DUE.plusMillis(1));
    assertThat(alerts()).containsExactly("long");
    assertThatThrownBy(() -> first.setWatermark(DUE.plusSeconds(59)))
        .hasMessageContainingAll("partition 0 of source 'rides'", "14:01:00Z");
    assertThatThrownBy(() -> first.partition(2).setWatermark(DUE))
        .hasMessageContaining("has ended");
    assertThatThrownBy(() -> first.partition(4).setWatermark(DUE))
        .hasMessageContaining("no partition 4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void afterCrashesARecordBeforeItIsLate(boolean isInbox) {
    start(isInbox, TIMES, 1);
    driver.setWatermark(NOON);
    driver.advanceClock(Duration.ofSeconds(1));
    driver.input(rides).send(new Ride("on time", true, NOON));
    assertThat(driver.output("late", Codec.STRING).records()).isEmpty();
    driver.input(rides).send(new Ride("late", true, NOON.minusMillis(1)));

    assertThat(driver.output("late", Codec.STRING).records()).containsExactly("late");
  }

  @Test
  void itNeverGoesBackBehindARecordOrItself() {
    start(true, TIMES, 1);
    rides.in(driver.job()).sendAndWait(new Ride("long", true, NOON));
    assertThatThrownBy(() -> driver.setWatermark(NOON.minus(DELAY).minusMillis(1)))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("is at 2024-03-01T11:59:00Z", "cannot go back");

    driver.setWatermark(DUE);
    driver.setWatermark(DUE);
    assertThatThrownBy(() -> driver.setWatermark(NOON)).hasMessageContaining("is at " + DUE);
    assertThatThrownBy(() -> driver.setWatermark(Instant.MAX)).hasMessageContaining("endInput");

    driver.input(rides).send(new Ride("next", true, DUE.plus(DELAY).plusMillis(1)));
    assertThat(alerts()).containsExactly("long");
  }

  @Test
  void itWakesAnIdleSource() {
    start(false, TIMES.idleAfter(Duration.ofSeconds(5)), 2);
    driver.input(rides).send(new Ride("long", true, NOON));
    driver.advanceClock(Duration.ofMinutes(1));
    driver.setWatermark(DUE.plusMillis(1));

    assertThat(alerts()).containsExactly("long");
  }

  @Test
  void theClockMovesAQuietSourceOnFromIt() {
    start(true, TIMES.advancingAfter(Duration.ofSeconds(5)), 1);
    driver.input(rides).send(new Ride("long", true, NOON));
    driver.advanceClock(Duration.ofMinutes(31));
    assertThatThrownBy(() -> driver.setWatermark(NOON)).hasMessageContaining("12:30:00Z");

    driver.setWatermark(DUE.minusSeconds(10));
    driver.advanceClock(Duration.ofSeconds(10));
    assertThat(alerts()).isEmpty();
    driver.advanceClock(Duration.ofSeconds(1));
    assertThat(alerts()).containsExactly("long");
  }

  @Test
  void aSourceThatWaitsForItsEndHasNone() {
    start(false, Watermarks.inAnyOrder(Ride::time), 1);

    assertThatThrownBy(() -> driver.setWatermark(NOON))
        .hasMessageContaining("No source has a watermark");
    assertThatThrownBy(() -> driver.input(rides).setWatermark(NOON))
        .hasMessageContaining("'rides' has no watermark");
  }

  @Test
  void timersAreListedByDomainAndTime() {
    rides = pipeline.inbox("rides", Ride.class).watermarks(TIMES);
    rides.keyBy(Ride::id).count("count");
    rides
        .keyBy(Ride::id)
        .transform(
            "both",
            String.class,
            (context, out) -> {
              Timers timers = context.timers();
              context.onTimer(timer -> {});
              return ride -> {
                timers.set(TimeDomain.PROCESSING_TIME, NOON);
                timers.set(TimeDomain.EVENT_TIME, DUE);
                timers.set(TimeDomain.EVENT_TIME, NOON);
              };
            });
    driver = PipelineDriver.start(pipeline);
    driver.input(rides).send(new Ride("a", true, NOON));

    assertThat(driver.timers("both", "a"))
        .containsExactly(
            new Timer(TimeDomain.EVENT_TIME, NOON),
            new Timer(TimeDomain.EVENT_TIME, DUE),
            new Timer(TimeDomain.PROCESSING_TIME, NOON));
    assertThat(driver.timers("both", "b")).isEmpty();
    assertThat(driver.timers("count", "a")).isEmpty();
    assertThatThrownBy(() -> driver.timers("both", 1))
        .hasMessageContaining("Give a key of that type");
    assertThatThrownBy(() -> driver.timers("rides", "a")).hasMessageContaining("[both, count]");
  }

  private List<String> alerts() {
    return driver.output(alerts).records();
  }

  private void start(boolean isInbox, Watermarks<Ride> times, int partitions) {
    Codec<Object> codec = Unchecked.cast(Codec.of(Ride.class));
    rides =
        isInbox
            ? pipeline.inbox("rides", Ride.class)
            : Unchecked.cast(pipeline.source("rides", new MemorySource("unopened", codec, 1)));
    KeyedStream<String, Ride> byId = rides.watermarks(times).keyBy(Ride::id);
    deadlines = byId.state(DEADLINE);
    alerts =
        byId.transform(
            "watch",
            String.class,
            (context, out) -> {
              ValueState<Instant> deadline = context.register(DEADLINE);
              Timers timers = context.timers();
              context.onTimer(timer -> out.emit(context.key()));
              return ride -> {
                if (ride.starts) {
                  deadline.set(timers.setAfter(TimeDomain.EVENT_TIME, Duration.ofHours(2)));
                } else {
                  deadline.get().ifPresent(due -> timers.cancel(TimeDomain.EVENT_TIME, due));
                  deadline.clear();
                }
              };
            });
    alerts.subscription("alerts");
    byId.window(Windows.tumbling(Duration.ofMinutes(1)))
        .count("minutes")
        .late()
        .map("ids", String.class, Ride::id)
        .subscription("late");
    driver =
        PipelineDriver.start(pipeline, TestSettings.defaults().withPartitions("rides", partitions));
  }
}
