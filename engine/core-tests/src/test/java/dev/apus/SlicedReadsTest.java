package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.Inlet;
import dev.apus.function.KeyedContext;
import dev.apus.function.Message;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A source whose fused steps leave little to its lanes reads on, a slice at a time. */
class SlicedReadsTest {
  private static final Inlet<Long> IN = Inlet.named("in");
  private static final Outlet<Long> SUMS = Outlet.of("sums", Codec.LONG);

  /** An eighth of the largest unit of work that a simulation chooses. */
  private static final int MOST_SLICE_ROWS = 50 / 8;

  private record Row(long number, String text) {}

  private sealed interface Event {}

  private record Note(String text) implements Event {}

  private record Amount(long number, String unit) implements Event {}

  private final Results<Long> results = new Results<>(Codec.LONG);

  @Test
  void aReplayCutsTheSameSlices() {
    Simulation.forSeeds(
        60,
        simulation -> {
          Results<Long> sums = new Results<>(Codec.LONG);
          Pipeline pipeline = Pipeline.named("slices").parallelism(1);
          SwiftMap.unkeyed(pipeline, "sum")
              .allowBatchingWithRelaxedGuarantees()
              .input(IN, pipeline.source("numbers", ListSource.of(Codec.LONG, numbers(400))))
              .run(
                  wiring -> {
                    Output<Long> out = wiring.output(SUMS);
                    wiring.onBatch(
                        IN,
                        batch ->
                            out.emitFrom(batch, batch.stream().mapToLong(Message::value).sum()));
                  })
              .output(SUMS)
              .keyBy(sum -> sum % 3, Codec.LONG)
              .<Long>swift("on", Codec.LONG, SlicedReadsTest::withState)
              .sink("results", sums.sink());

          simulation.start(pipeline).await();

          assertThat(sums.records().stream().mapToLong(Long::longValue).sum())
              .isEqualTo(400 * 399 / 2);
        });
  }

  @Test
  void aBadRowInALaterSliceLeavesNoTraceOfThatSlice() {
    List<Row> rows = numbers(5000).stream().map(n -> new Row(n, n == 4500 ? null : "")).toList();
    Simulation.forSeeds(
        10,
        simulation -> {
          Results<Long> seen = new Results<>(Codec.LONG);
          Function<Consumer<SourceStream<Row>>, Pipeline> reading =
              options -> {
                Pipeline pipeline = Pipeline.named("slices").parallelism(1);
                SourceStream<Row> source =
                    pipeline.source("rows", ListSource.of(Codec.ofRecord(Row.class), rows));
                options.accept(source);
                source.map("numbers", Codec.LONG, Row::number).sink("results", seen.sink());
                return pipeline;
              };

          assertThatThrownBy(() -> simulation.start(reading.apply(source -> {})).await())
              .hasMessageContaining("p0:4501");
          assertThat(seen.records())
              .as("every slice before the bad row's")
              .hasSizeBetween(4501 - MOST_SLICE_ROWS, 4500)
              .isEqualTo(numbers(seen.size()));
          simulation.start(reading.apply(SourceStream::droppingRejected)).await();

          assertThat(seen.records())
              .isEqualTo(numbers(5000).stream().filter(n -> n != 4500).toList());
          assertThat(simulation.status().rejected()).isEqualTo(1);
        });
  }

  @Test
  void aReadThatEndsWithAnEmptySliceIsTheSameAgain() {
    Simulation.forSeeds(
        40,
        simulation -> {
          Results<Long> seen = new Results<>(Codec.LONG);
          Pipeline pipeline = Pipeline.named("slices").parallelism(1);
          SourceStream<Long> source =
              pipeline.source("numbers", ListSource.of(Codec.LONG, numbers(36)).findingEndLate());
          // With a lane for these, the source checks what it has read.
          source.rejected().sink("rejected", new Results<>(BadRecord.CODEC).sink());
          source
              .filter("even", number -> number % 2 == 0)
              .keyBy(number -> number % 3, Codec.LONG)
              .<Long>swift("on", Codec.LONG, SlicedReadsTest::withState)
              .sink("results", seen.sink());

          simulation.start(pipeline).await();

          assertThat(seen.records()).hasSize(18).doesNotHaveDuplicates();
        });
  }

  @Test
  void recordsThatPassUnmeasuredAreStillCheckedAndTheSameAgain() {
    List<Event> events = new ArrayList<>(Collections.nCopies(140_000, new Note("small")));
    for (long n = 0; n < 200; n++) {
      events.add(n % 10 == 3 ? new Amount(n, null) : new Amount(n, "g"));
    }
    Pipeline pipeline = Pipeline.named("slices").parallelism(1);
    pipeline
        .source("events", ListSource.of(Codec.of(Event.class), events))
        .droppingRejected()
        .<Long>flatMap(
            "numbers",
            Codec.LONG,
            (event, out) -> {
              if (event instanceof Amount amount) {
                out.emit(amount.number);
              }
            })
        .keyBy(number -> number % 3, Codec.LONG)
        .<Long>swift("on", Codec.LONG, SlicedReadsTest::withState)
        .sink("results", results.sink());
    Simulation simulation = Simulation.calm();
    simulation.drop(message -> true);
    simulation.start(pipeline).runFor(30_000);
    assertThat(simulation.status().rejected()).isEqualTo(20);
    assertThat(results.records()).isEmpty();

    simulation.drop(message -> false);
    simulation.start(pipeline).await();
    assertThat(results.records())
        .containsExactlyInAnyOrderElementsOf(
            numbers(200).stream().filter(n -> n % 10 != 3).toList());
  }

  @Test
  void aFusedStepThatWasChangedStopsTheJob() {
    Simulation simulation = readButNotSent();

    assertThatThrownBy(() -> simulation.start(mapping(numbers(9), n -> n + 3)).await())
        .hasMessageContainingAll("'mapped'", "when it was replayed");
    simulation.start(mapping(numbers(9), n -> n)).await();
    assertThat(results.records()).containsExactlyInAnyOrderElementsOf(numbers(9));
  }

  @Test
  void soDoesInputThatWasChanged() {
    Simulation simulation = readButNotSent();
    List<Long> changed = numbers(9).stream().map(n -> n == 4 ? 7 : n).toList();

    assertThatThrownBy(() -> simulation.start(mapping(changed, n -> n)).await())
        .hasMessageContainingAll("p0", "was changed");
    assertThat(results.records()).isEmpty();
  }

  private Simulation readButNotSent() {
    Simulation simulation = Simulation.calm();
    simulation.drop(message -> true);
    simulation.start(mapping(numbers(9), n -> n)).runFor(3000);
    simulation.drop(message -> false);
    return simulation;
  }

  /** The changes above keep each record's key. */
  private Pipeline mapping(List<Long> input, LongUnaryOperator function) {
    Pipeline pipeline = Pipeline.named("slices").parallelism(1);
    pipeline
        .source("numbers", ListSource.of(Codec.LONG, input))
        .map("mapped", Codec.LONG, function::applyAsLong)
        .keyBy(number -> number % 3, Codec.LONG)
        .<Long>swift("on", Codec.LONG, SlicedReadsTest::withState)
        .sink("results", results.sink());
    return pipeline;
  }

  private static Handler<Long> withState(KeyedContext<Long> context, Output<Long> out) {
    ValueState<Long> last = context.register(States.value("last", Codec.LONG));
    return number -> {
      last.set(number);
      out.emit(number);
    };
  }

  private static List<Long> numbers(int count) {
    return LongStream.range(0, count).boxed().toList();
  }
}
