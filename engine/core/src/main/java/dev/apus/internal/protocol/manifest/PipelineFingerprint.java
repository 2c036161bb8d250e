package dev.apus.internal.protocol.manifest;

import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** What the nodes that run a job must agree on, in words that can show where they do not. */
public final class PipelineFingerprint {
  private static final int DIGEST_CHARS = 12;

  private PipelineFingerprint() {}

  public static Map<String, String> of(Graph graph) {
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
      items.put(name, describe(graph, step));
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

  private static String describe(Graph graph, Step step) {
    return "a %s from %s (shape %s)"
        .formatted(
            step.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '),
            step.inputs().stream().map(input -> input.codec().schema()).toList(),
            StoredStep.shapeOf(graph, step).substring(0, DIGEST_CHARS));
  }

  private static String orDefault(int setting) {
    return setting == 0 ? "the default" : String.valueOf(setting);
  }
}
