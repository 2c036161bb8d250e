package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Logged;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A partition's records keep their order until the user spreads them. */
class OrderTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private static final List<Long> NUMBERS = LongStream.range(0, 200).boxed().toList();

  static Stream<Named<UnaryOperator<DataStream<Long>>>> ways() {
    return Stream.of(
        Named.of("straight", in -> in),
        Named.of("a Transform", in -> pass(in, "a")),
        Named.of("more subtasks", in -> pass(in, "a").parallelism(4)),
        Named.of(
            "more and then fewer", in -> pass(pass(in, "a").parallelism(4), "b").parallelism(3)),
        Named.of("a relay", in -> in.map("a", Codec.LONG, n -> n).parallelism(2)),
        Named.of("a union", in -> in.union(pass(in.filter("none", n -> false).rebalance(), "a"))),
        Named.of(
            "a union with a rebalanced stream",
            in -> in.union(in.filter("none", n -> false).rebalance())));
  }

  @ParameterizedTest
  @MethodSource("ways")
  void recordsArriveInOrderUnderFaults(UnaryOperator<DataStream<Long>> way) {
    Simulation.forSeeds(
        10,
        simulation -> {
          Results<Long> results = new Results<>(Codec.LONG);
          Pipeline pipeline = Pipeline.named("order").parallelism(3);
          way.apply(pipeline.source("in", ListSource.of(Codec.LONG, NUMBERS)).parallelism(1))
              .sink("out", results.sink());
          simulation.start(pipeline).await();
          assertThat(results.records()).isEqualTo(NUMBERS);
        });
  }

  @Test
  void onlyKeyByAndRebalanceBringInTheParallelismOfTheJob() {
    Pipeline pipeline = Pipeline.named("order").parallelism(3);
    DataStream<Long> in = pipeline.source("in", ListSource.of(Codec.LONG, NUMBERS)).parallelism(1);
    pass(in, "forward");
    pass(pass(in.rebalance(), "spread"), "after");
    in.keyBy(n -> n, Codec.LONG).count("keyed");

    assertThat(Simulation.calm().start(pipeline).layout().subtasks())
        .isEqualTo(Map.of("in", 1, "forward", 1, "spread", 3, "after", 3, "keyed", 3));
  }

  @Test
  void subtasksThatNoRecordCanReachAreLogged() {
    Pipeline pipeline = Pipeline.named(ENGINE.newName());
    pass(pipeline.inbox("in", Codec.LONG), "wide").parallelism(4);

    try (Logged logged = new Logged()) {
      ENGINE.start(pipeline).close();
      assertThat(logged.linesWith("rebalance()"))
          .singleElement()
          .asString()
          .contains("only 1 of the 4 subtasks of 'wide'");
    }
  }

  private static StepStream<Long> pass(DataStream<Long> in, String name) {
    return in.transform(name, Codec.LONG, (context, out) -> out::emit);
  }
}
