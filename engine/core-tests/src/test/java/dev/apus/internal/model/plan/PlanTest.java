package dev.apus.internal.model.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.DataStream;
import dev.apus.Insides;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which steps share an actor, and which need a ledger. */
class PlanTest {
  private final Pipeline pipeline = Pipeline.named("plan");
  private final DataStream<String> words =
      pipeline.source("source", ListSource.of(Codec.STRING, List.of()));

  @Test
  void statelessStepsFuseIntoASwiftStepButNotIntoATransform() {
    keep("d", keep("c", Jobs.count(keep("b", keep("a", words)).keyBy(word -> word, Codec.STRING))));
    assertThat(stages()).containsExactly("SOURCE source+a+b", "TRANSFORM count", "RELAY c+d");
  }

  @Test
  void aSecondStatelessActorInARowBecomesAnOrigin() {
    keep("c", keep("b", keep("a", words.rebalance()).rebalance()).rebalance());
    assertThat(stages()).containsExactly("SOURCE source", "RELAY a", "SWIFT b", "RELAY c");
  }

  @Test
  void aBroadcastGetsOneOrigin() {
    keep("all", words.broadcast());
    assertThat(stages()).containsExactly("SOURCE source", "SWIFT all~in", "SWIFT all");
    assertThat(plan().stage("all~in").parallelism()).isEqualTo(1);
  }

  private static <T> DataStream<T> keep(String name, DataStream<T> stream) {
    return stream.filter(name, record -> true);
  }

  private Plan plan() {
    Graph graph = Insides.graphOf(pipeline);
    return Plan.of(
        graph,
        1,
        new KeyGroups(8),
        Planner.parallelism(graph, 2, Forwarding.IN_ORDER),
        Forwarding.IN_ORDER,
        Planner.sinksToFuse(graph, /* keepsHistory= */ false));
  }

  private List<String> stages() {
    return plan().stages().stream()
        .map(
            stage ->
                stage.kind() + " " + stage.steps().stream().map(Step::name).collect(joining("+")))
        .toList();
  }
}
