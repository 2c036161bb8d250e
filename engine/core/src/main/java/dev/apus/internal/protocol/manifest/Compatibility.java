package dev.apus.internal.protocol.manifest;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.store.StateReaders;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepRole;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.model.state.TimerKind;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Refuses a pipeline that would lose or misread what a job has stored, by name and with the fix.
 */
record Compatibility(Graph graph, Manifest stored, LayoutChange change) {
  /** What {@code Pipeline.dropState} is given for the timers of a step that no longer has any. */
  private static final String TIMERS = "timers";

  /** Returns the job's waivers, with the changes of Swift version that pass only by them. */
  AcceptedLosses check() {
    checkSettings();
    stored.layout().steps().forEach(this::checkStates);
    graph.steps().stream()
        .filter(step -> step.options().followsTable() && !isStored(step))
        .forEach(follower -> checkTablesAreNew(follower, follower));
    AcceptedLosses acceptedLosses = stored.acceptedLosses().givenBy(graph);
    if (stored.status() == Manifest.Status.RUNNING) {
      checkNeedsNoRepair();
      checkShapes();
      for (StoredStep old : stored.layout().steps()) {
        int version = change.to().step(old.name()).orElseThrow().version();
        if (version != old.version()) {
          acceptedLosses =
              acceptedLosses.changing(graph.name(), old.name(), old.version(), version);
        }
      }
    }
    return acceptedLosses;
  }

  private void checkSettings() {
    int keyGroups = stored.layout().keyGroups();
    if (graph.keyGroups() > 0 && graph.keyGroups() != keyGroups) {
      throw refusal(
          "has %d key groups, which cannot be changed to %d. Remove the setting."
              .formatted(keyGroups, graph.keyGroups()));
    }
    new TreeMap<>(graph.pins())
        .forEach(
            (setting, value) -> {
              String pinned = stored.pins().getOrDefault(setting, value);
              if (!pinned.equals(value)) {
                throw refusal(
                    "was started with %s '%s', and cannot continue with '%s'. Use the old value, or another state folder or job name."
                        .formatted(setting, pinned, value));
              }
            });
  }

  private void checkStates(StoredStep old) {
    Optional<Step> step = graph.step(old.name());
    if (step.isEmpty()) {
      if (!old.states().isEmpty() && !graph.dropped().contains(old.name())) {
        throw refusal(
            ("has stored state of step '%s', which the pipeline lacks. Restore the step, give its new name with Pipeline.renameStep, delete its state with"
                    + " Pipeline.dropStep, or if this is another job, use another state folder or job name.")
                .formatted(old.name()));
      }
      return;
    }
    for (StateSchema state : old.states()) {
      step.get().states().stream()
          .filter(declared -> declared.name().equals(state.name()))
          .findFirst()
          .ifPresentOrElse(
              declared -> checkKept(old, step.get(), state, declared),
              () -> checkDropped(old, state));
    }
  }

  /** A table sends only its changes, so a step that is added to it would never know its rows. */
  private void checkTablesAreNew(Step follower, Step reader) {
    for (StreamRef feed : reader.feeds().toList()) {
      Step before = graph.step(feed.step()).orElseThrow();
      if (before.isStateless()) {
        checkTablesAreNew(follower, before);
      } else if (before.options().role() == StepRole.TABLE && isStored(before)) {
        throw refusal(
            ("has stored table '%s', whose rows the new step '%s' would never be sent. Remove the step, or run"
                    + " the pipeline as a new job that reads its input from the start.")
                .formatted(before.name(), follower.name()));
      }
    }
  }

  private boolean isStored(Step step) {
    return stored.layout().step(step.name()).isPresent();
  }

  private void checkKept(StoredStep old, Step step, StateSchema state, StateDescriptor declared) {
    StateReaders.check(old.name(), state, declared);
    if (!state.expiry().equals(declared.schema().expiry())
        && stored.status() == Manifest.Status.RUNNING) {
      throw notDrained(
          "the time to live of state '%s' in step '%s'".formatted(state.name(), old.name()));
    }
    if (state.kind().isKeyed()
        && !Evolution.sameBytes(old.keys().orElseThrow(), requireNonNull(step.keys()).schema())) {
      throw refusal(
          "has state of step '%s' under keys of %s, which cannot become %s. Restore the key, or rename the step and use Pipeline.dropStep."
              .formatted(
                  old.name(), old.keys().orElseThrow(), requireNonNull(step.keys()).schema()));
    }
  }

  private void checkDropped(StoredStep old, StateSchema state) {
    boolean isExpiry =
        Arrays.stream(TimerKind.values())
            .anyMatch(kind -> kind.isExpiry() && kind.stateName().equals(state.name()));
    String name = state.kind() == StateKind.TIMERS ? TIMERS : state.name();
    if (!isExpiry && !graph.dropped().contains(old.name() + "/" + name)) {
      throw refusal(
          "has stored state '%s' that step '%s' no longer registers. Register it, give its new name with Pipeline.renameState, or delete it with Pipeline.dropState(\"%s\", \"%s\")."
              .formatted(name, old.name(), old.name(), name));
    }
  }

  private void checkNeedsNoRepair() {
    if (!change.renames().isEmpty()) {
      throw notDrained("the name of a step or a state");
    }
    if (!change.loads().isEmpty()) {
      throw notDrained("the initial state of step '" + change.loads().get(0).step() + "'");
    }
  }

  private void checkShapes() {
    List<String> before = StartPlan.shapes(stored.layout());
    List<String> after = StartPlan.shapes(change.to());
    if (!before.equals(after)) {
      String changed =
          Stream.concat(before.stream(), after.stream())
              .filter(shape -> !before.contains(shape) || !after.contains(shape))
              .map(shape -> "step '" + shape.substring(0, shape.indexOf(' ')) + "'")
              .findFirst()
              .orElse("the order of its steps");
      throw notDrained(changed);
    }
  }

  private ApusException notDrained(String changed) {
    return refusal(
        "is not drained, and "
            + changed
            + " has changed. Start the job as it was and drain it; then it can be changed.");
  }

  private ApusException refusal(String problem) {
    return new ApusException("Job '" + graph.name() + "' " + problem);
  }
}
