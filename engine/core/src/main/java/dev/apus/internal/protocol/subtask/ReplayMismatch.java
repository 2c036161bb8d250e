package dev.apus.internal.protocol.subtask;

import dev.apus.ApusException;
import dev.apus.connector.SourceContext;
import java.util.List;

/** The error for Swift code that, replayed, did not do what its ledger says it did. */
final class ReplayMismatch {
  private ReplayMismatch() {}

  /** For a source that checks only what its steps make of its records. */
  static ApusException violatedByStepsOrInput(SubtaskSpec spec, String partition) {
    return new ApusException(
        "Either %s was changed, and its old content must be put back until the job has drained, or a step is at fault. %s"
            .formatted(SourceContext.labelOf(partition), violatedBy(spec).getMessage()));
  }

  static ApusException violatedBy(SubtaskSpec spec) {
    List<String> steps =
        spec.stage().steps().stream()
            .filter(step -> step.sink() == null)
            .map(step -> "'" + step.name() + "'")
            .toList();
    return new ApusException(
        ("Step %s gave other output, or wrote other state, when it was replayed, so it, or a Swift step before it, is not deterministic or"
                + " was changed. Restore the old code, or find the cause with Settings.withDeterminismCheck."
                + " To go on with changed code, give it a higher version and call Pipeline.acceptLossOrRepeats.")
            .formatted(String.join(" or ", steps)));
  }
}
