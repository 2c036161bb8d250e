package dev.apus.internal.execution.store;

import java.util.Optional;

/**
 * The state part of a ledger record.
 *
 * @param cells see {@link PendingChanges}
 * @param sweep how far this record took the cleaning, if at all
 */
public record StateDelta(byte[] cells, Optional<Sweep> sweep) {
  /**
   * A stretch of the cleaning pass. A subtask's ranges are its key groups and then its operator
   * state, numbered from 0.
   *
   * @param resumed whether an earlier record began the first range
   * @param completed how many ranges, from the first, are now wholly rewritten
   */
  public record Sweep(int firstRange, boolean resumed, int completed) {
    boolean follows(Sweep earlier) {
      return firstRange == earlier.firstRange + earlier.completed;
    }

    /** This and the one that it {@link #follows}, as if one record had made both. */
    Sweep joinedTo(Sweep earlier) {
      return new Sweep(earlier.firstRange, earlier.resumed, earlier.completed + completed);
    }
  }

  public static StateDelta of(byte[] cells) {
    return new StateDelta(cells, Optional.empty());
  }
}
