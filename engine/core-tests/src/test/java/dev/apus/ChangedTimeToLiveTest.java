package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.MapSpec;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Stored state gains a time to live, or loses it. */
class ChangedTimeToLiveTest {
  private static final Duration LIFE = Duration.ofHours(1);
  private static final ValueSpec<Long> VALUE = States.value("value", Codec.LONG);
  private static final ListSpec<Long> LIST = States.list("list", Codec.LONG);
  private static final MapSpec<Long, String> MAP = States.map("map", Codec.LONG, Codec.STRING);

  private final Simulation simulation = Simulation.stillAt(1_000_000);

  /** Each record is its own time, and its key is whether that is odd. */
  private final ListSource<Long> times =
      ListSource.following(Codec.LONG).add("p0", List.of(1001L, 2001L));

  @Test
  void entriesLiveFromTheChangeAndAreThenRemovedWithNoFurtherRecord() {
    run(Optional.empty());
    simulation.advance(2 * LIFE.toMillis());
    Optional<TimeToLive> life = Optional.of(TimeToLive.ofProcessingTime(LIFE));
    simulation.start(pipeline(life));

    simulation.advance(LIFE.toMillis() - 1000);
    assertHoldsAll(life);
    simulation.advance(2000);
    simulation.drain();

    // Whatever had only expired, and was still stored, would now be back.
    run(Optional.empty());
    assertThat(simulation.entries("keep", VALUE)).isEmpty();
    assertThat(simulation.entries("keep", LIST)).isEmpty();
    assertThat(simulation.entries("keep", MAP)).isEmpty();
  }

  @Test
  void inEventTimeTheyLiveFromTheWatermark() {
    run(Optional.empty());
    TimeToLive life = TimeToLive.ofEventTime(LIFE);

    times.add("p0", List.of(LIFE.toMillis() + 1000));
    run(Optional.of(life));
    assertThat(simulation.scan("keep", LIST.expiring(life), Codec.LONG))
        .containsEntry(1L, List.of(1001L, 2001L));

    times.add("p0", List.of(LIFE.toMillis() + 3000));
    run(Optional.of(life));
    assertThat(simulation.scan("keep", LIST.expiring(life), Codec.LONG)).containsOnlyKeys(0L);
  }

  @Test
  void withoutItTheyStay() {
    run(Optional.of(TimeToLive.ofProcessingTime(LIFE)));
    simulation.start(pipeline(Optional.empty()));

    simulation.advance(2 * LIFE.toMillis());

    assertHoldsAll(Optional.empty());
  }

  @Test
  void aJobThatIsNotDrainedIsRefused() {
    simulation.start(pipeline(Optional.empty())).advance(100);

    assertThatThrownBy(
            () -> simulation.start(pipeline(Optional.of(TimeToLive.ofProcessingTime(LIFE)))))
        .hasMessageContainingAll("is not drained", "the time to live of state 'value'");
  }

  private void run(Optional<TimeToLive> life) {
    simulation.start(pipeline(life)).catchUp();
  }

  private void assertHoldsAll(Optional<TimeToLive> life) {
    assertThat(simulation.scan("keep", life.map(VALUE::expiring).orElse(VALUE), Codec.LONG))
        .isEqualTo(Map.of(1L, 2001L));
    assertThat(simulation.scan("keep", life.map(LIST::expiring).orElse(LIST), Codec.LONG))
        .isEqualTo(Map.of(1L, List.of(1001L, 2001L)));
    assertThat(simulation.scan("keep", life.map(MAP::expiring).orElse(MAP), Codec.LONG))
        .isEqualTo(Map.of(1L, Map.of(1001L, "at 1001", 2001L, "at 2001")));
  }

  private Pipeline pipeline(Optional<TimeToLive> life) {
    Pipeline pipeline = Pipeline.named("living").parallelism(2);
    pipeline
        .source("times", times)
        .watermarks(Watermarks.ofMillis(time -> time, Duration.ZERO))
        .parallelism(1)
        .keyBy(time -> time % 2, Codec.LONG)
        .<Long>swift(
            "keep",
            Codec.LONG,
            (context, out) -> {
              ValueState<Long> value = context.register(life.map(VALUE::expiring).orElse(VALUE));
              ListState<Long> list = context.register(life.map(LIST::expiring).orElse(LIST));
              MapState<Long, String> map = context.register(life.map(MAP::expiring).orElse(MAP));
              return time -> {
                value.set(time);
                list.add(time);
                map.put(time, "at " + time);
              };
            });
    return pipeline;
  }
}
