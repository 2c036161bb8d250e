package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Records and state that are kept as words behave as objects do. */
class FlatRecordsTest {
  private static final Codec<Pair> PAIRS = Codec.ofRecord(Pair.class);
  private static final List<Long> NUMBERS = LongStream.range(0, 30).boxed().toList();

  private record Pair(long first, Long second) {}

  private final Results<Long> results = new Results<>(Codec.LONG);
  private final Pipeline pipeline = Pipeline.named("flat").parallelism(1);
  private final KeyedStream<Long, Long> numbers =
      pipeline
          .source("numbers", ListSource.of(Codec.LONG, NUMBERS))
          .keyBy(number -> 0L, Codec.LONG);

  @Test
  void aRecordThatCannotBeEncodedPassesWithItsNeighboursWhereNothingStoresIt() {
    numbers
        .<Pair>swift(
            "pair", PAIRS, (context, out) -> n -> out.emit(new Pair(n, n % 7 == 3 ? null : n)))
        .keyBy(pair -> 0L, Codec.LONG)
        .<Long>swift("first", Codec.LONG, (context, out) -> pair -> out.emit(pair.first))
        .sink("results", results.sink());
    Simulation.calm().start(pipeline).await();

    assertThat(results.records()).isEqualTo(NUMBERS);
  }

  @Test
  void aCallThatFailsLeavesNeitherWritesNorOutput() {
    Results<BadRecord> dead = new Results<>(Codec.ofRecord(BadRecord.class));
    StepStream<Long> sums =
        numbers.transform(
            "sum",
            Codec.LONG,
            (context, out) -> {
              ValueState<Pair> state = context.register(States.value("sum", PAIRS));
              return n -> {
                long sum = state.orElse(new Pair(0, 0L)).first + n + 1;
                state.set(new Pair(-1, n));
                out.emit(sum);
                state.clear();
                state.set(new Pair(sum, n % 2 == 0 ? null : n));
              };
            });
    sums.sink("results", results.sink());
    sums.deadLetters().sink("dead", dead.sink());
    Simulation.calm().start(pipeline).await();

    assertThat(results.records())
        .isEqualTo(LongStream.rangeClosed(1, 15).mapToObj(odd -> odd * (odd + 1)).toList());
    assertThat(dead.records())
        .hasSize(15)
        .allSatisfy(letter -> assertThat(letter.reason()).contains("'sum'", "second"));
  }
}
