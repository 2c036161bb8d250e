package dev.apus.internal.protocol.manifest;

import dev.apus.ApusException;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.InitialState;
import dev.apus.internal.model.graph.Renames;
import dev.apus.internal.model.plan.Forwarding;
import dev.apus.internal.sharding.KeyGroups;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * How a pipeline takes over from what the journal holds under its name.
 *
 * @param current the stored job, as the pipeline's code can continue or drain it
 * @param change what to do once that is drained, if it cannot simply be continued
 */
public record StartPlan(Manifest current, Optional<LayoutChange> change) {
  /** A job with state to load begins as a drained one without steps, and is migrated from that. */
  public static Manifest newJob(Graph graph, String jobId, int cores) {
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
    boolean loads = !graph.repairs().initialStates().isEmpty();
    return Manifest.of(
        jobId,
        loads ? layout.with(0, layout.parallelism(), List.of()) : layout,
        loads ? Manifest.Status.DRAINED : Manifest.Status.RUNNING,
        graph.pins(),
        loads ? 0 : 1,
        List.of(),
        AcceptedLosses.NONE.givenBy(graph),
        GenerationHistory.NONE);
  }

  /**
   * Decides without changing anything.
   *
   * @param isUnderWay whether only the coordinator is new, so that this is no start of the job
   * @throws ApusException if the pipeline cannot take over
   */
  public static StartPlan of(Graph graph, Manifest stored, boolean isUnderWay) {
    Renames renames = Renaming.dueIn(stored.layout(), graph);
    JobLayout old = Renaming.of(stored.layout(), renames);
    int parallelism = parallelismOf(graph, stored, isUnderWay);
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
    List<StoredStep> steps =
        old.steps().stream()
            .map(step -> graph.step(step.name()).map(step::readBy).orElse(step))
            .toList();
    LayoutChange change =
        new LayoutChange(
            old.with(old.generation(), old.parallelism(), steps),
            wanted,
            renames,
            loadsFor(old, graph));
    Map<String, String> pins = Renaming.ofPins(stored.pins(), renames);
    AcceptedLosses acceptedLosses =
        new Compatibility(graph, stored.seenAs(old, pins, stored.acceptedLosses()), change).check();
    pins.putAll(graph.pins());
    // Replays go unchecked after a waived change, until the drain that a new generation brings.
    boolean continues =
        keepsLedgers
            && renames.isEmpty()
            && change.loads().isEmpty()
            && acceptedLosses.changedSteps().isEmpty()
            && !stored.deployment().awaitsGeneration()
            && stored.restores().staleMirrors().isEmpty()
            && hasOnlyCurrentStates(steps, wanted)
            && (isUnderWay || !(sharesOutUnions(graph, stored) || changesFusion(stored, wanted)));
    if (continues) {
      JobLayout continued = old.with(old.generation(), parallelism, steps);
      return new StartPlan(stored.seenAs(continued, pins, acceptedLosses), Optional.empty());
    }
    // History is kept under the names that its ledgers have.
    JobLayout drained = renames.isEmpty() ? change.from() : stored.layout();
    return new StartPlan(stored.seenAs(drained, pins, acceptedLosses), Optional.of(change));
  }

  /** In order, since the order of steps numbers the edges. */
  public static List<String> shapes(JobLayout layout) {
    return layout.steps().stream().map(step -> step.name() + " " + step.shape()).toList();
  }

  /** A rescale of a running job outlasts its coordinator. */
  private static int parallelismOf(Graph graph, Manifest stored, boolean isUnderWay) {
    Deployment deployment = stored.deployment();
    boolean switches = deployment.awaitsGeneration();
    int asked = switches ? deployment.pending().orElseThrow().parallelism() : 0;
    if (asked > 0) {
      return asked;
    }
    return graph.parallelism() > 0 && (switches || !isUnderWay)
        ? graph.parallelism()
        : stored.layout().parallelism();
  }

  private static List<InitialState> loadsFor(JobLayout old, Graph graph) {
    return graph.repairs().initialStates().stream()
        .filter(
            initial ->
                old.step(initial.step())
                    .filter(step -> step.hasState(initial.state().name()))
                    .isEmpty())
        .toList();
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
