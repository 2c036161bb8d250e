package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.function.CoProcessor;
import dev.apus.function.Dependency;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Swift code must be deterministic, and is held to it. */
class SwiftRulesTest {
  private static final List<Integer> NUMBERS = IntStream.range(0, 12).boxed().toList();
  private static final ReducingSpec<Long> VISITS = States.reducing("visits", Codec.LONG, Long::sum);

  private final Pipeline pipeline = Pipeline.named("swift");
  private final DataStream<Integer> numbers =
      pipeline.source("numbers", ListSource.of(Codec.INT, NUMBERS));

  @Test
  void theCheckCatchesTheWallClockOnRealActors(@TempDir Path folder) {
    numbers.map("stamp", Codec.LONG, number -> System.currentTimeMillis());
    try (Engine engine = Engine.embedded(folder, Settings.defaults().withDeterminismCheck(1))) {
      assertThatThrownBy(engine.start(pipeline)::await)
          .hasMessageContainingAll("'stamp'", "not deterministic", "p0:1");
    }
  }

  @Test
  void theCheckCatchesAHashSetOfObjectsOnRealActors(@TempDir Path folder) {
    final class Label {
      final int number;

      Label(int number) {
        this.number = number;
      }
    }
    numbers.<Integer>flatMap(
        "spread",
        Codec.INT,
        (number, out) ->
            NUMBERS.stream()
                .map(Label::new)
                .collect(Collectors.toSet())
                .forEach(label -> out.emit(label.number)));
    try (Engine engine = Engine.embedded(folder, Settings.defaults().withDeterminismCheck(1))) {
      assertThatThrownBy(engine.start(pipeline)::await)
          .hasMessageContainingAll("'spread'", "not deterministic", "p0:1", "first gave output");
    }
  }

  @Test
  void whatASourceWritesDoesNotDependOnTheSizeOfItsRecords() {
    List<Simulation.Written> written =
        Stream.of(1, 50)
            .map(
                length -> {
                  Pipeline sized = Pipeline.named("sized").parallelism(1);
                  sized
                      .source(
                          "lines",
                          ListSource.of(
                              Codec.STRING, Collections.nCopies(2000, "x".repeat(length))))
                      .sink("out", Sinks.discarding());
                  Simulation simulation = Simulation.calm().start(sized);
                  simulation.await();
                  return simulation.written("lines");
                })
            .toList();

    assertThat(written)
        .allMatch(source -> source.epochs() > 0 && source.writes() <= 2 * source.epochs());
    assertThat(written.get(1).bytes())
        .as("but for the widths of checksums")
        .isCloseTo(written.get(0).bytes(), withinPercentage(2));
  }

  @Test
  void theCheckCatchesChanceThatOnlyReachesState() {
    Random random = new Random(1);
    numbers
        .keyBy(number -> number, Codec.INT)
        .swift(
            "gamble",
            Codec.INT,
            (context, out) -> {
              ReducingState<Long> state = context.register(VISITS);
              return number -> state.add(random.nextLong());
            });
    assertThatThrownBy(() -> Simulation.calm().withDeterminismCheck(1).start(pipeline).await())
        .hasMessageContainingAll("'gamble'", "first gave state");
  }

  @Test
  void aReplayThatDiffersStopsTheJobEvenWithoutTheCheck() {
    Simulation simulation = withUnacknowledgedOutput(counting(1, 1));
    assertThatThrownBy(() -> simulation.start(counting(1, 2)).catchUp())
        .hasMessageContainingAll("'count'", "replayed", "not deterministic");
  }

  @Test
  void anotherVersionIsRefusedUntilTheJobIsDrained() {
    Simulation simulation = withUnacknowledgedOutput(counting(1, 1));
    assertThatThrownBy(() -> simulation.start(counting(2, 2)))
        .hasMessageContainingAll("'count' from version 1 to 2", "Drain it with the old build");
    simulation.start(counting(1, 1)).catchUp();
    assertThat(simulation.start(counting(2, 2)).catchUp()).isEqualTo(Job.Outcome.DRAINED);
    assertThat(simulation.status().committed("out")).isEqualTo(NUMBERS.size());
  }

  @Test
  void anOverrideLetsAnotherVersionReplayAndIsRecorded() {
    Simulation simulation = withUnacknowledgedOutput(counting(1, 1));
    simulation.start(counting(2, 2).acceptLossOrRepeats("count")).catchUp();
    assertThat(simulation.scan("count", Jobs.COUNT, Codec.INT))
        .containsOnly(Map.entry(0, (long) NUMBERS.size()));
    assertThat(
            Manifest.fromBytes(simulation.ledgers().get("versions/manifest").get(0).payload())
                .acceptedLosses()
                .accepted())
        .containsExactly("step 'count' from version 1 to 2");
  }

  @Test
  void anOverrideThatStaysInTheCodeAdmitsNoFurtherVersion() {
    Simulation simulation = withUnacknowledgedOutput(counting(1, 1));
    simulation.start(counting(2, 2).acceptLossOrRepeats("count")).runFor(100);

    assertThatThrownBy(() -> simulation.start(counting(3, 3).acceptLossOrRepeats("count")))
        .hasMessageContainingAll("only for version 2", "acceptLossOrRepeats(\"count\", 3)");
    assertThatThrownBy(() -> simulation.start(counting(4, 4).acceptLossOrRepeats("count", 3)))
        .hasMessageContaining("only for version 3");
    assertThat(simulation.start(counting(3, 3).acceptLossOrRepeats("count", 3)).catchUp())
        .isEqualTo(Job.Outcome.DRAINED);
  }

  @Test
  void anOverrideThatWasNeverNeededAdmitsNoLaterVersion() {
    Simulation simulation = withUnacknowledgedOutput(counting(1, 1).acceptLossOrRepeats("count"));
    assertThatThrownBy(() -> simulation.start(counting(2, 2).acceptLossOrRepeats("count")))
        .hasMessageContaining("only for version 1");
  }

  @Test
  void replaysAreCheckedAgainOnceAnOverrideHasBeenUsed() {
    Simulation simulation = withUnacknowledgedOutput(counting(1, 1));
    simulation.start(counting(2, 2).acceptLossOrRepeats("count"));

    assertThat(
            Manifest.fromBytes(simulation.ledgers().get("versions/manifest").get(0).payload())
                .acceptedLosses()
                .changedSteps())
        .isEmpty();
  }

  @Test
  void anOverrideExcusesOnlyItsStepAndThoseAfterIt() {
    BiFunction<Integer, Integer, Pipeline> job =
        (version, copies) -> {
          Pipeline both = counting(1, copies);
          both.source("other", ListSource.following(Codec.INT)).version(version);
          return both;
        };
    Simulation simulation = withUnacknowledgedOutput(job.apply(1, 1));
    assertThatThrownBy(
            () -> simulation.start(job.apply(2, 2).acceptLossOrRepeats("other")).catchUp())
        .hasMessageContainingAll("'count'", "replayed");
  }

  @Test
  void theCheckCatchesChanceInATime() {
    Random random = new Random(1);
    numbers.<Integer>flatMap(
        "jitter", Codec.INT, (number, out) -> out.emitAt(random.nextInt(), number));
    assertThatThrownBy(() -> Simulation.calm().withDeterminismCheck(1).start(pipeline).await())
        .hasMessageContainingAll("'jitter'", "first gave output 0 to 'out' at ");
  }

  @Test
  void aRecordWithoutATimeTakesTheWatermarkOfTheOtherInput() {
    ListSource<Integer> untimed = ListSource.following(Codec.INT).add("p0", List.of());
    Results<Long> times = new Results<>(Codec.LONG);
    pipeline
        .parallelism(1)
        .source("timed", ListSource.following(Codec.INT).add("p0", List.of(500)))
        .watermarks(Watermarks.ofMillis(number -> number, Duration.ZERO))
        .connect(pipeline.source("untimed", untimed))
        .<Long>swift(
            "time",
            Codec.LONG,
            (context, out) ->
                CoProcessor.handlers(number -> {}, number -> out.emit(context.eventTime())))
        .sink("times", times.sink());
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.runFor(1000);
    untimed.add("p0", List.of(1));
    simulation.runUntil(() -> times.size() > 0);
    assertThat(times.records()).containsExactly(500L);
  }

  @Test
  void aSwiftMapWithTimersMustDeclareItsDependencies() {
    alarming();
    assertThatThrownBy(pipeline::build)
        .hasMessageContainingAll("'alarm'", "dependingOn(Dependency.INPUTS)");
  }

  @Test
  void aSwiftMapsTimerCannotEmit() {
    alarming().dependingOn(Dependency.INPUTS);
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("'alarm' emits from a timer", "Transform");
  }

  @Test
  void aFinishingJobVisitsEveryKeyOnceMoreAndNoMore() {
    Simulation.forSeeds(
        60,
        simulation -> {
          SwiftRulesTest run = new SwiftRulesTest();
          run.numbers
              .keyBy(number -> number, Codec.INT)
              .swift(
                  "visited",
                  Codec.INT,
                  (context, out) -> {
                    ReducingState<Long> visits = context.register(VISITS);
                    context.onVisit(Duration.ofDays(1), 1000, key -> visits.add(1L));
                    return number -> visits.add(0L);
                  });
          simulation.start(run.pipeline).await();
          simulation.restart();
          assertThat(simulation.scan("visited", VISITS, Codec.INT))
              .hasSize(NUMBERS.size())
              .allSatisfy((key, visits) -> assertThat(visits).isEqualTo(1));
        });
  }

  @Test
  void aRejectWithoutAReasonIsStillAReject() {
    numbers.<Integer>swift(
        "picky",
        Codec.INT,
        (context, out) ->
            number -> {
              out.emit(number);
              context.reject(new IOException().getMessage());
            });
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.await();
    assertThat(simulation.status().rejected()).isEqualTo(NUMBERS.size());
    assertThat(simulation.status().emitted("picky", "out")).isZero();
  }

  @Test
  void aStatelessStepWritesNothing() {
    numbers.rebalance().map("negate", Codec.INT, number -> -number).sink("out", Sinks.discarding());
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.await();
    assertThat(simulation.status().committed("out")).isEqualTo(NUMBERS.size());
    assertThat(simulation.written("negate").writes()).isZero();
  }

  @Test
  void aPassthroughMatchesFieldsByName() {
    record Wide(String name, int age, long id) {}
    record Narrow(long id, Optional<String> note) {}
    record Other(String id) {}
    ListSource<Wide> people =
        ListSource.of(Codec.ofRecord(Wide.class), List.of(new Wide("a", 1, 7)));
    Results<Narrow> results = new Results<>(Codec.ofRecord(Narrow.class));
    DataStream<Narrow> narrow =
        SwiftPassthroughOrderedSource.of(pipeline, "people", people, Codec.ofRecord(Narrow.class));
    narrow.sink("results", results.sink());
    assertThatThrownBy(() -> narrow.convert("other", Codec.ofRecord(Other.class)))
        .hasMessageContainingAll("'other'", "id");
    Simulation.calm().start(pipeline).await();
    assertThat(results.records()).containsExactly(new Narrow(7, Optional.empty()));
  }

  private StepStream<Integer> alarming() {
    return pipeline
        .source("timed", ListSource.of(Codec.INT, NUMBERS))
        .watermarks(Watermarks.ofMillis(number -> number, Duration.ZERO))
        .keyBy(number -> number, Codec.INT)
        .swift(
            "alarm",
            Codec.INT,
            (context, out) -> {
              context.onTimer(timer -> out.emit(0));
              return number -> context.timers().set(TimeDomain.EVENT_TIME, 100);
            });
  }

  /** Runs a job whose sink hears nothing, so that the Swift map has its whole input to replay. */
  private static Simulation withUnacknowledgedOutput(Pipeline pipeline) {
    Simulation simulation = Simulation.calm();
    simulation.drop(message -> message.recipient().computation().equals("out"));
    simulation.start(pipeline).runFor(3000);
    simulation.drop(message -> false);
    return simulation;
  }

  private static Pipeline counting(int version, int copies) {
    Pipeline pipeline = Pipeline.named("versions").parallelism(1);
    pipeline
        .source("numbers", ListSource.following(Codec.INT).add("p0", NUMBERS))
        .keyBy(number -> 0, Codec.INT)
        .swift(
            "count",
            Codec.LONG,
            (context, out) -> {
              ReducingState<Long> count = context.register(Jobs.COUNT);
              return number -> Collections.nCopies(copies, count.add(1L)).forEach(out::emit);
            })
        .version(version)
        .rebalance()
        .sink("out", Sinks.discarding());
    return pipeline;
  }
}
