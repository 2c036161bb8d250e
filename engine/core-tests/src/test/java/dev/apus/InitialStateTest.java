package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.MapSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A state is filled from existing data when its job first has it. */
class InitialStateTest {
  private static final MapSpec<String, Long> NOTES =
      States.map("notes", Codec.STRING, Codec.LONG)
          .expiring(TimeToLive.ofProcessingTime(Duration.ofDays(1)));

  private final ListSource<Long> numbers =
      ListSource.following(Codec.LONG).add("p0", List.of(1L, 2L));

  @Test
  void itIsLoadedOnceAndWholeWhateverFails() {
    Simulation.forSeeds(
        20,
        simulation -> {
          Supplier<Stream<KeyValue<Long, Long>>> counts =
              () ->
                  Stream.concat(
                      LongStream.range(0, 50).mapToObj(key -> new KeyValue<>(key, 100L)),
                      Stream.of(new KeyValue<>(2L, 7L)));
          simulation.withNodes(1 + simulation.random().nextInt(2));
          for (int start = 0; start < 2; start++) {
            simulation.start(pipeline(false).initialState("count", Jobs.COUNT, counts)).catchUp();
          }

          assertThat(simulation.scan("count", Jobs.COUNT, Codec.LONG))
              .hasSize(50)
              .containsAllEntriesOf(Map.of(0L, 100L, 1L, 101L, 2L, 8L));
        });
  }

  @Test
  void aStateThatIsAddedLaterIsLoadedBesideWhatItsKeysHave() {
    Simulation simulation = Simulation.calm();
    simulation.start(pipeline(false)).catchUp();

    simulation.start(
        pipeline(true)
            .initialState("count", Jobs.COUNT, () -> Stream.of(new KeyValue<>(1L, 99L)))
            .initialState(
                "count",
                NOTES,
                () ->
                    Stream.of(
                        new KeyValue<>(1L, Map.of("a", 1L)),
                        new KeyValue<>(2L, Map.<String, Long>of()),
                        new KeyValue<>(3L, Map.of("b", 2L)))));

    assertThat(simulation.scan("count", Jobs.COUNT, Codec.LONG)).isEqualTo(Map.of(1L, 1L, 2L, 1L));
    assertThat(simulation.scan("count", NOTES, Codec.LONG))
        .isEqualTo(Map.of(1L, Map.of("a", 1L), 3L, Map.of("b", 2L)));
  }

  @Test
  void afterAFailureNothingIsKeptAndTheNextStartLoadsAll(@TempDir Path folder) {
    int keys = 200_000;
    AtomicInteger closed = new AtomicInteger();
    LongFunction<Pipeline> failingAt =
        bad ->
            pipeline(false)
                .initialState(
                    "count",
                    Jobs.COUNT,
                    () ->
                        LongStream.range(0, keys)
                            .mapToObj(
                                key -> new KeyValue<Object, Long>(key == bad ? "text" : key, 10L))
                            .onClose(closed::incrementAndGet));
    try (Engine engine = Engine.embedded(folder)) {
      assertThatThrownBy(() -> engine.start(failingAt.apply(keys - 1)))
          .hasMessageContainingAll(
              "initial state 'count' of step 'count'", "has keys of", "None of it is stored");

      try (Job job = engine.start(failingAt.apply(-1))) {
        Jobs.catchUp(job);
        assertThat(job.scan("count", Jobs.COUNT, Codec.LONG).mapToLong(KeyValue::value).sum())
            .isEqualTo(10L * keys + 2);
      }
    }
    assertThat(closed).hasValue(2);
  }

  private Pipeline pipeline(boolean hasNotes) {
    Pipeline pipeline = Pipeline.named("loaded").parallelism(3);
    pipeline
        .source("numbers", numbers)
        .keyBy(number -> number, Codec.LONG)
        .<Long>swift(
            "count",
            Codec.LONG,
            (context, out) -> {
              ReducingState<Long> count = context.register(Jobs.COUNT);
              if (hasNotes) {
                context.register(NOTES);
              }
              return number -> count.add(1L);
            });
    return pipeline;
  }
}
