package dev.apus.internal.protocol.manifest;

import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** All that can be compared of two pipelines, item by item. */
final class PipelineFingerprint {
  private PipelineFingerprint() {}

  static Map<String, String> of(Graph graph) {
    Map<String, String> items = new HashMap<>();
    items.put("the list of steps", graph.steps().stream().map(Step::name).toList().toString());
    items.put("the parallelism", orDefault(graph.parallelism()));
    items.put("the number of key groups", orDefault(graph.keyGroups()));
    items.put("the retention", graph.retention().map(Duration::toString).orElse("none"));
    graph
        .pins()
        .forEach((setting, value) -> items.put("the setting of " + setting, "'" + value + "'"));
    for (Step step : graph.steps()) {
      String name = "step '" + step.name() + "'";
      items.put(name, StoredStep.shapeOf(graph, step));
      items.put("the version of " + name, String.valueOf(step.options().version()));
      items.put("the parallelism of " + name, orDefault(step.options().parallelism()));
      for (StateDescriptor state : step.states()) {
        items.put(
            "state '" + state.name() + "' of " + name,
            state.schema() + (state.timeToLive() == null ? "" : " after " + state.life()));
      }
    }
    return items;
  }

  private static String orDefault(int setting) {
    return setting == 0 ? "the default" : String.valueOf(setting);
  }
}
