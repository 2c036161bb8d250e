package dev.apus.internal.protocol.manifest;

import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.plan.Forwarding;
import dev.apus.internal.sharding.KeyGroups;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * How a pipeline takes over from what the journal holds under its name.
 *
 * @param current the stored job, as the pipeline's code can continue or drain it
 * @param next the layout to change to once that is drained, if it cannot simply be continued
 */
public record StartPlan(Manifest current, Optional<JobLayout> next) {
  public static StartPlan ofNewJob(Graph graph, String jobId, int cores) {
    int keyGroups = graph.keyGroups() > 0 ? graph.keyGroups() : KeyGroups.DEFAULT;
    JobLayout layout =
        JobLayout.of(
            graph,
            1,
            keyGroups,
            graph.parallelism() > 0 ? graph.parallelism() : Math.min(cores, keyGroups),
            Forwarding.IN_ORDER,
            graph.assignments(),
            graph.keepsHistory(/* byDefault= */ false));
    return new StartPlan(
        new Manifest(
            jobId,
            Map.of(),
            layout,
            Manifest.Status.RUNNING,
            graph.pins(),
            1,
            List.of(),
            AcceptedLosses.NONE.givenBy(graph),
            GenerationHistory.NONE),
        Optional.empty());
  }

  /**
   * Decides without changing anything.
   *
   * @param isUnderWay whether only the coordinator is new, so that this is no start of the job
   * @throws ApusException if the pipeline cannot take over
   */
  public static StartPlan of(Graph graph, Manifest stored, boolean isUnderWay) {
    JobLayout old = stored.layout();
    int parallelism = graph.parallelism() > 0 ? graph.parallelism() : old.parallelism();
    Function<Forwarding, JobLayout> layouts =
        forwarding ->
            JobLayout.of(
                graph,
                stored.reserved() + 1,
                old.keyGroups(),
                parallelism,
                forwarding,
                old.assignments(),
                graph.keepsHistory(stored.history().isKept()));
    JobLayout asBefore = layouts.apply(old.forwarding());
    boolean keepsLedgers =
        shapes(old).equals(shapes(asBefore)) && subtasks(old).equals(subtasks(asBefore));
    JobLayout wanted = keepsLedgers ? asBefore : layouts.apply(Forwarding.IN_ORDER);
    AcceptedLosses acceptedLosses = new Compatibility(graph, stored, wanted).check();
    List<StoredStep> steps =
        old.steps().stream()
            .map(step -> graph.step(step.name()).map(step::readBy).orElse(step))
            .toList();
    // Replays go unchecked after a waived change, until the drain that a new generation brings.
    boolean continues =
        keepsLedgers
            && acceptedLosses.changedSteps().isEmpty()
            && hasOnlyCurrentStates(steps, wanted)
            && (isUnderWay || !(sharesOutUnions(graph, stored) || changesFusion(stored, wanted)));
    Map<String, String> pins = new TreeMap<>(stored.pins());
    pins.putAll(graph.pins());
    Manifest current =
        new Manifest(
            stored.jobId(),
            stored.sinkIds(),
            new JobLayout(
                old.generation(),
                old.keyGroups(),
                continues ? parallelism : old.parallelism(),
                old.forwarding(),
                steps,
                old.assignments()),
            stored.status(),
            pins,
            stored.reserved(),
            stored.obsolete(),
            acceptedLosses,
            stored.history());
    return new StartPlan(current, continues ? Optional.empty() : Optional.of(wanted));
  }

  /** In order, since the order of steps numbers the edges. */
  public static List<String> shapes(JobLayout layout) {
    return layout.steps().stream().map(step -> step.name() + " " + step.shape()).toList();
  }

  private static List<Integer> subtasks(JobLayout layout) {
    return layout.steps().stream().map(StoredStep::parallelism).toList();
  }

  private static boolean hasOnlyCurrentStates(List<StoredStep> steps, JobLayout wanted) {
    return steps.stream()
        .allMatch(
            step -> step.states().size() == wanted.step(step.name()).orElseThrow().states().size());
  }

  /** Fusion alone is not worth a drain, so it waits until there has been one. */
  private static boolean changesFusion(Manifest stored, JobLayout wanted) {
    return stored.status() == Manifest.Status.DRAINED
        && !stored.layout().fusedSinks().equals(wanted.fusedSinks());
  }

  private static boolean sharesOutUnions(Graph graph, Manifest stored) {
    return stored.status() != Manifest.Status.FINISHED
        && graph.steps().stream()
            .flatMap(step -> step.states().stream())
            .anyMatch(state -> state.kind() == StateKind.UNION_LIST);
  }
}
