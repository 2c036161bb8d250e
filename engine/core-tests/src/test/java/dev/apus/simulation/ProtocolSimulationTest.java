package dev.apus.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Job;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.Results;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever goes wrong, a job gives what a faultless run gives, and finishes once faults stop. */
class ProtocolSimulationTest {
  private static final int SEEDS_PER_TOPOLOGY = 45;
  private static final int RECORDS = 16;

  @ParameterizedTest
  @EnumSource(Trails.Topology.class)
  void resultsAreExactAndNoAnswerIsTakenBack(Trails.Topology topology) {
    Simulation.forSeeds(
        SEEDS_PER_TOPOLOGY,
        simulation -> {
          Results<Trails.Item> results = new Results<>(Trails.ITEM);
          Trails trails = start(simulation, topology, RECORDS, results);
          List<Map<String, Map<Integer, List<Trails.Item>>>> answers = new ArrayList<>();
          for (int i = 0; i < 4; i++) {
            simulation.runFor(simulation.random().nextInt(300));
            answers.add(stateOf(trails, simulation));
            if (simulation.random().nextInt(6) == 0) {
              start(simulation, topology, RECORDS, results);
            }
          }
          assertThat(simulation.await()).isEqualTo(Job.Outcome.FINISHED);

          simulation.restart();
          Map<String, Map<Integer, List<Trails.Item>>> state = stateOf(trails, simulation);
          verify(trails, state, results);
          verifyTimers(state, simulation);
          answers.forEach(
              answer ->
                  answer.forEach(
                      (step, lists) ->
                          lists.forEach(
                              (key, list) ->
                                  assertThat(state.get(step).get(key))
                                      .as("an answer of %s", step)
                                      .startsWith(list.toArray(Trails.Item[]::new)))));
        });
  }

  @ParameterizedTest
  @EnumSource(Trails.Topology.class)
  void aCrashAtAnyStepOfARescaleLeavesOneWholeGeneration(Trails.Topology topology) {
    Simulation.forSeeds(
        SEEDS_PER_TOPOLOGY / 5,
        simulation -> {
          Results<Trails.Item> results = new Results<>(Trails.ITEM);
          Trails trails = null;
          for (int i = 0; i < 4; i++) {
            trails = start(simulation, topology, 2 * RECORDS, results);
            simulation.runFor(simulation.random().nextInt(200));
            if (simulation.random().nextInt(3) == 0) {
              simulation.drain();
            }
          }
          assertThat(simulation.start(trails.pipeline).await()).isEqualTo(Job.Outcome.FINISHED);

          verify(trails, stateOf(trails, simulation), results);
          assertThat(trails.sinks.stream().mapToLong(simulation.status()::committed).sum())
              .isEqualTo(results.size());
          assertThat(simulation.ledgers().keySet().stream().map(id -> id.split("/")[1]).distinct())
              .as("one generation and the manifest")
              .hasSize(2);
        });
  }

  /** Starts the job, or rescales it, on a new cluster. */
  private static Trails start(
      Simulation simulation, Trails.Topology topology, int records, Results<Trails.Item> results) {
    Random random = simulation.random();
    Trails trails = new Trails(topology, 1 + random.nextInt(4), records, results, random);
    simulation.withNodes(1 + random.nextInt(3)).start(trails.pipeline);
    return trails;
  }

  /** Each record's timer has fired once, and in the sequence of their times. */
  private static void verifyTimers(
      Map<String, Map<Integer, List<Trails.Item>>> state, Simulation simulation) {
    state.forEach(
        (step, lists) -> {
          Map<Integer, List<Long>> expected = new HashMap<>();
          lists.forEach(
              (key, list) ->
                  expected.put(
                      key,
                      IntStream.range(0, list.size())
                          .mapToObj(place -> list.get(place).time() + place)
                          .sorted()
                          .toList()));
          assertThat(simulation.scan(step, Trails.FIRED, Codec.INT))
              .as("timers of %s", step)
              .isEqualTo(expected);
        });
  }

  private static Map<String, Map<Integer, List<Trails.Item>>> stateOf(
      Trails trails, Simulation simulation) {
    Map<String, Map<Integer, List<Trails.Item>>> state = new HashMap<>();
    trails
        .expected
        .keySet()
        .forEach(step -> state.put(step, simulation.scan(step, Trails.SEEN, Codec.INT)));
    return state;
  }

  private static void verify(
      Trails trails,
      Map<String, Map<Integer, List<Trails.Item>>> state,
      Results<Trails.Item> results) {
    assertThat(results.records().stream().map(Trails.Item::path).sorted())
        .as("results")
        .isEqualTo(trails.expectedResults.stream().sorted().toList());
    List<Trails.Item> all = new ArrayList<>(results.records());
    trails.expected.forEach(
        (step, paths) -> {
          List<Trails.Item> listed =
              state.get(step).values().stream().flatMap(List::stream).toList();
          assertThat(listed.stream().map(Trails.Item::path).sorted())
              .as("state of %s", step)
              .isEqualTo(paths.stream().sorted().toList());
          all.addAll(listed);
        });
    for (Trails.Item item : all) {
      for (int i = 0; i < item.trail().size(); i++) {
        Trails.Stamp stamp = item.trail().get(i);
        if (stamp.place() >= 0) {
          assertThat(state.get(stamp.step()).get(item.key()).get(stamp.place()))
              .as("the state of the step that made an output")
              .isEqualTo(new Trails.Item(item.id(), item.trail().subList(0, i + 1)));
        }
      }
    }
  }
}
