package dev.apus.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Upgrades, rescales and edits of a running job, on nodes that fail. */
class UpkeepSimulationTest {
  private static final int SEEDS = 60;
  private static final List<String> KEYS = List.of("a", "b", "c", "d", "e");
  private static final long EDITED = 1_000_000;

  record Count(String key, long count) {}

  @Test
  void eachRecordCountsOnceThroughUpgradesAndRescales() {
    Simulation.forSeeds(
        SEEDS,
        simulation -> {
          Run run = new Run(simulation);
          for (int build = 1; build <= 2; build++) {
            run.feed();
            simulation.upgrade(run.pipeline(build));
            run.feed();
            int parallelism = 1 + simulation.random().nextInt(4);
            simulation.rescale(parallelism);
          }
          simulation.catchUp();

          assertThat(simulation.scan("count-2", stateOf(2), Codec.STRING)).isEqualTo(run.fed);
          run.fed.forEach(
              (key, count) ->
                  assertThat(run.countsOf(key))
                      .containsExactlyElementsOf(
                          LongStream.rangeClosed(1, count).boxed().toList()));
        });
  }

  @Test
  void anEditIsMadeAtMostOnceBetweenTwoRecordsAndStandsIfItWasConfirmed() {
    Simulation.forSeeds(
        SEEDS,
        simulation -> {
          Run run = new Run(simulation);
          run.feed();
          boolean isConfirmed = simulation.set("count-0", stateOf(0), "a", EDITED);
          run.feed();
          simulation.rescale(1 + simulation.random().nextInt(4));
          simulation.catchUp();

          List<Long> counts = run.countsOf("a");
          long before = counts.stream().filter(count -> count < EDITED).count();
          assertThat(counts)
              .containsExactlyElementsOf(
                  LongStream.rangeClosed(1, run.fed.get("a"))
                      .map(number -> number <= before ? number : EDITED + number - before)
                      .boxed()
                      .toList());
          assertThat(!isConfirmed || before < counts.size()).isTrue();
        });
  }

  private static ReducingSpec<Long> stateOf(int build) {
    return States.reducing("seen-" + build, Codec.LONG, Long::sum);
  }

  private static final class Run {
    final Map<String, Long> fed = new TreeMap<>();

    private final Simulation simulation;
    private final ListSource<String> words =
        ListSource.following(Codec.STRING).add("p0", List.of());
    private final Results<Count> results = new Results<>(Codec.ofRecord(Count.class));
    private final boolean isSwift;

    Run(Simulation simulation) {
      this.simulation = simulation;
      isSwift = simulation.random().nextBoolean();
      simulation.withNodes(1 + simulation.random().nextInt(3)).start(pipeline(0));
    }

    void feed() {
      for (int round = 0; round < 3; round++) {
        words.add("p" + simulation.random().nextInt(2), KEYS);
        KEYS.forEach(key -> fed.merge(key, 1L, Long::sum));
        simulation.runFor(simulation.random().nextInt(50));
      }
    }

    List<Long> countsOf(String key) {
      return results.records().stream()
          .filter(one -> one.key.equals(key))
          .map(Count::count)
          .toList();
    }

    /** Each build renames the step and its state. */
    Pipeline pipeline(int build) {
      Pipeline pipeline = Pipeline.named("upkeep").parallelism(1 + simulation.random().nextInt(3));
      KeyedStream<String, String> keyed =
          pipeline.source("words", words).keyBy(word -> word, Codec.STRING);
      Processor<KeyedContext<String>, String, Count> counting =
          (context, out) -> {
            ReducingState<Long> seen = context.register(stateOf(build));
            return word -> out.emit(new Count(word, seen.add(1L)));
          };
      String step = "count-" + build;
      Codec<Count> counts = Codec.ofRecord(Count.class);
      (isSwift ? keyed.swift(step, counts, counting) : keyed.transform(step, counts, counting))
          .sink("results", results.sink());
      return build == 0
          ? pipeline
          : pipeline
              .renameStep("count-" + (build - 1), step)
              .renameState(step, "seen-" + (build - 1), "seen-" + build);
    }
  }
}
