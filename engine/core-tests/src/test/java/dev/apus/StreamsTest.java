package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How records get from step to step. */
class StreamsTest {
  private static final Outlet<String> ODD = Outlet.of("odd", Codec.STRING);
  private static final List<Integer> NUMBERS = IntStream.range(0, 40).boxed().toList();

  @Test
  void stepsBranchAndJoinWithoutLossOrRepeats() {
    Simulation.forSeeds(
        30,
        simulation -> {
          Results<String> odd = new Results<>(Codec.STRING);
          Results<Integer> rest = new Results<>(Codec.INT);
          Pipeline pipeline = Pipeline.named("branches").parallelism(2);
          DataStream<Integer> numbers =
              pipeline.source("numbers", ListSource.of(Codec.INT, NUMBERS));
          StepStream<Integer> even =
              numbers.transform(
                  "split",
                  Codec.INT,
                  (context, out) -> {
                    Output<String> other = context.output(ODD);
                    return number -> {
                      if (number % 2 == 0) {
                        out.emit(number);
                      } else {
                        other.emit("#" + number);
                      }
                    };
                  });
          even.output(ODD).sink("odd", odd.sink()).parallelism(3);
          DataStream<Integer> twice =
              numbers
                  .filter("small", number -> number < 3)
                  .flatMap(
                      "twice",
                      Codec.INT,
                      (number, out) -> {
                        out.emit(100 + number);
                        out.emit(200 + number);
                      });
          even.map("negate", Codec.INT, number -> -number).union(twice).sink("rest", rest.sink());

          simulation.start(pipeline).await();

          assertThat(odd.records())
              .containsExactlyInAnyOrderElementsOf(
                  NUMBERS.stream().filter(n -> n % 2 == 1).map(n -> "#" + n).toList());
          assertThat(rest.records())
              .containsExactlyInAnyOrderElementsOf(
                  Stream.concat(
                          NUMBERS.stream().filter(n -> n % 2 == 0).map(n -> -n),
                          Stream.of(100, 101, 102, 200, 201, 202))
                      .toList());
        });
  }

  @Test
  void rebalancingSpreadsOnePartitionOverAllSubtasks() {
    Results<Integer> subtasks = new Results<>(Codec.INT);
    Pipeline pipeline = Pipeline.named("spread").parallelism(4);
    pipeline
        .source("numbers", ListSource.of(Codec.INT, NUMBERS))
        .rebalance()
        .swift("where", Codec.INT, (context, out) -> number -> out.emit(context.subtask()))
        .sink("subtasks", subtasks.sink());
    Simulation.calm().start(pipeline).await();
    assertThat(
            subtasks.records().stream()
                .collect(Collectors.groupingBy(subtask -> subtask, Collectors.counting()))
                .values())
        .containsExactly(10L, 10L, 10L, 10L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 6})
  void aRateHoldsForTheWholeJobHoweverThePartitionsAreSpread(int partitions) {
    ListSource<Integer> source = ListSource.bounded(Codec.INT);
    IntStream.range(0, partitions)
        .forEach(p -> source.add("p" + p, Collections.nCopies(6000 / partitions, p)));
    Pipeline pipeline = Pipeline.named("slow").parallelism(4);
    pipeline.source("numbers", source).atMost(1000);
    Simulation simulation = Simulation.calm().start(pipeline);
    long start = simulation.now();
    simulation.await();
    assertThat(simulation.now() - start).as("simulated milliseconds").isBetween(5700L, 6500L);
  }

  @Test
  void allLanesShareOneBudget() {
    Pipeline pipeline = Pipeline.named("many").parallelism(1);
    for (int i = 0; i < 10; i++) {
      pipeline
          .source("numbers" + i, ListSource.of(Codec.LONG, Collections.nCopies(100_000, 1L)))
          .rebalance()
          .sink("sink" + i, Sinks.discarding());
    }
    Simulation simulation = Simulation.calm().withLaneBudget(10_000 * Long.BYTES);
    simulation.drop(message -> message instanceof LaneMessage.Batch);
    simulation.start(pipeline).runFor(10_000);
    assertThat(simulation.status().read()).isBetween(10L, 10_000L);

    simulation.drop(message -> false);
    simulation.await();
    assertThat(simulation.status().read()).isEqualTo(1_000_000);
  }

  @Test
  void aReceiverThatTakesNothingStopsTheSource() {
    Pipeline pipeline = Pipeline.named("stuck").parallelism(1);
    Results<Long> counts = new Results<>(Codec.LONG);
    Jobs.count(
            pipeline
                .source("numbers", ListSource.of(Codec.INT, Collections.nCopies(1_000_000, 1)))
                .keyBy(n -> n, Codec.INT))
        .rebalance()
        .sink("counts", counts.sink());
    Simulation simulation = Simulation.calm();
    simulation.drop(
        message ->
            message instanceof LaneMessage.Batch
                && message.recipient().computation().equals("counts"));
    simulation.start(pipeline).runFor(10_000);
    long read = simulation.status().read();
    simulation.runFor(10_000);
    assertThat(simulation.status().read()).isEqualTo(read).isBetween(1L, 999_999L);

    simulation.drop(message -> false);
    simulation.await();
    assertThat(counts.size()).isEqualTo(1_000_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"numbers", "count"})
  void aLedgerThatLostItsTailIsNoticedByItsNeighbours(String damaged) {
    ListSource<Integer> source = ListSource.following(Codec.INT);
    Pipeline pipeline = Pipeline.named("damaged").parallelism(1);
    Jobs.count(pipeline.source("numbers", source).keyBy(n -> n, Codec.INT));
    Simulation simulation = Simulation.calm();
    source.add("p0", NUMBERS);
    simulation.start(pipeline).catchUp();
    String ledger = "damaged/1/" + damaged + "/0";
    int sound = simulation.ledgers().get(ledger).size();
    source.add("p0", NUMBERS);
    simulation.start(pipeline).catchUp();

    simulation.loseTail(ledger, simulation.ledgers().get(ledger).size() - sound);
    source.add("p0", NUMBERS);
    assertThatThrownBy(() -> simulation.start(pipeline).catchUp())
        .hasMessageContainingAll("damaged", "'" + damaged + "'");
  }
}
