package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.Inlet;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ReducingState;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an output says that it depends on, and the pace of the visits that it may depend on. */
class DependenciesTest {
  private static final Inlet<Long> FAST = Inlet.named("fast");
  private static final Inlet<Long> SLOW = Inlet.named("slow");
  private static final Outlet<Long> OF_FAST = Outlet.of("of-fast", Codec.LONG).dependingOn(FAST);
  private static final Outlet<Long> OF_BOTH = Outlet.of("of-both", Codec.LONG);

  private final Pipeline pipeline = Pipeline.named("dependencies").parallelism(1);

  @Test
  void anOutputsWatermarkFollowsOnlyItsOwnInputs() {
    Computation<Void> step = twoInputs(OF_BOTH);
    step.output(OF_FAST).keyBy(n -> n, Codec.LONG).count("ahead");
    step.output(OF_BOTH).keyBy(n -> n, Codec.LONG).count("behind");
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.runFor(3000);

    assertThat(simulation.status().steps())
        .filteredOn(status -> status.kind() == StepStatus.Kind.SWIFT_MAP)
        .extracting(
            status ->
                status.name() + " " + status.watermark().map(Instant::toEpochMilli).orElseThrow())
        .containsExactlyInAnyOrder("ahead 9000", "behind 10");
  }

  @Test
  void anEmitFromAnotherInputFails() {
    twoInputs(OF_FAST);
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).catchUp())
        .hasMessageContainingAll("input 'slow'", "output 'of-fast'", "dependingOn");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 39, 700})
  void visitsKeepToTheirRate(int keysPerSecond) {
    List<Long> visitedAt = new ArrayList<>();
    pipeline
        .source(
            "keys",
            ListSource.following(Codec.LONG)
                .add("p0", LongStream.range(0, 30L * keysPerSecond).boxed().toList()))
        .keyBy(key -> key, Codec.LONG)
        .<Long>transform(
            "visited",
            Codec.LONG,
            (context, out) -> {
              ReducingState<Long> count = context.register(Jobs.COUNT);
              context.onVisit(
                  Duration.ofSeconds(1), keysPerSecond, key -> visitedAt.add(context.now()));
              return key -> count.add(1L);
            });
    Simulation.calm().withDeterminismCheck(0).start(pipeline).runFor(20_000);

    long from = visitedAt.get(0) + 5000;
    long inTenSeconds =
        visitedAt.stream().filter(time -> time >= from && time < from + 10_000).count();
    assertThat(inTenSeconds).isBetween(8L * keysPerSecond, 10L * keysPerSecond);
  }

  private Computation<Void> twoInputs(Outlet<Long> outletOfSlow) {
    return Transform.unkeyed(pipeline, "step")
        .input(FAST, at("fast", 9000))
        .input(SLOW, at("slow", 10))
        .run(
            wiring -> {
              Output<Long> ofFast = wiring.output(OF_FAST);
              Output<Long> ofSlow = wiring.output(outletOfSlow);
              wiring.on(FAST, ofFast::emit);
              wiring.on(SLOW, ofSlow::emit);
            });
  }

  private DataStream<Long> at(String name, long time) {
    return pipeline
        .source(name, ListSource.following(Codec.LONG).add("p0", List.of(time)))
        .watermarks(Watermarks.ofMillis(millis -> millis, Duration.ZERO));
  }
}
