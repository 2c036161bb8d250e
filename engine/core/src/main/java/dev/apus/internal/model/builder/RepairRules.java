package dev.apus.internal.model.builder;

import dev.apus.ApusException;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.InitialState;
import dev.apus.internal.model.graph.Renames;
import dev.apus.internal.model.graph.Step;

/** Refuses repairs that name something which the pipeline lacks. */
final class RepairRules {
  private RepairRules() {}

  static void check(Graph graph) {
    Renames renames = graph.repairs().renames();
    renames.steps().values().forEach(graph::stepNamed);
    renames
        .states()
        .forEach(
            (path, state) ->
                checkHas(graph.stepNamed(path.substring(0, path.indexOf('/'))), state));
    for (InitialState initial : graph.repairs().initialStates()) {
      graph.stepNamed(initial.step()).checkIsSettable(initial.state());
    }
  }

  private static void checkHas(Step step, String state) {
    if (step.state(state).isEmpty()) {
      throw new ApusException(
          "Step '%s' has no state '%s' to rename another to. Give the step's present name, and the state's new one last."
              .formatted(step.name(), state));
    }
  }
}
