package dev.apus.internal.protocol.manifest;

import dev.apus.ApusException;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.protocol.subtask.SubtaskSpec;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a manifest keeps of {@code Pipeline.acceptLossOrRepeats}.
 *
 * @param versions for each step that the pipeline has a waiver for, the one version that it admits
 * @param changedSteps those whose Swift code was changed in this generation
 * @param accepted each such change that was ever accepted
 */
public record AcceptedLosses(
    Map<String, Integer> versions, List<String> changedSteps, List<String> accepted) {
  static final AcceptedLosses NONE = new AcceptedLosses(Map.of(), List.of(), List.of());

  /** A waiver that names no version is for the one that its step had when it was first given. */
  AcceptedLosses givenBy(Graph graph) {
    Map<String, Integer> admitted = new TreeMap<>();
    for (Step step : graph.steps()) {
      OptionalInt named = graph.lossAccepted().get(step.name());
      if (named != null) {
        admitted.put(
            step.name(),
            named.orElse(versions.getOrDefault(step.name(), step.options().version())));
      }
    }
    return new AcceptedLosses(admitted, changedSteps, accepted);
  }

  /**
   * Notes a change of version in a job that is not drained.
   *
   * @throws ApusException if no waiver admits it
   */
  AcceptedLosses changing(String job, String step, int from, int to) {
    String change = "%sfrom version %d to %d".formatted(prefixOf(step), from, to);
    Integer admitted = versions.get(step);
    if (admitted == null || admitted != to) {
      throw new ApusException(
          "Job '%s' is not drained, so it cannot change Swift %s.%s Drain it with the old build, or use Pipeline.acceptLossOrRepeats(\"%s\", %d)."
              .formatted(
                  job,
                  change,
                  admitted == null ? "" : " Loss was accepted only for version " + admitted + ".",
                  step,
                  to));
    }
    return new AcceptedLosses(
        versions,
        Stream.concat(changedSteps.stream(), Stream.of(step)).distinct().toList(),
        Stream.concat(accepted.stream(), Stream.of(change)).toList());
  }

  SubtaskSpec.Waiver waiverOf(Plan plan, Stage stage) {
    return new SubtaskSpec.Waiver(
        stage.steps().stream().anyMatch(step -> plan.graph().isAtOrAfter(step, changedSteps)),
        plan.edgesFrom(stage).stream()
            .map(Edge::to)
            .filter(receiver -> receiver.kind() == Stage.Kind.RELAY)
            .flatMap(relay -> relay.steps().stream())
            .anyMatch(step -> changedSteps.contains(step.name())));
  }

  AcceptedLosses accountedFor() {
    return new AcceptedLosses(versions, List.of(), accepted);
  }

  /** How each of a step's changes begins in {@link #accepted}. */
  static String prefixOf(String step) {
    return "step '" + step + "' ";
  }
}
