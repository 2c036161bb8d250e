package dev.apus.internal.protocol.subtask;

import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import java.util.ArrayDeque;
import java.util.Deque;

/** Holds a ledger's cleaning back to what its state needed one retention ago. */
final class HistoryRetention {
  /** How finely a retention is remembered. History outlasts it by up to one such part. */
  private static final int PARTS = 64;

  /** From this clock reading on, the state needed no record before {@code keepFrom}. */
  private record Rise(long clock, long keepFrom) {}

  private final long retentionMillis;
  private final Deque<Rise> rises = new ArrayDeque<>();
  private long released;

  private HistoryRetention(long retentionMillis) {
    this.retentionMillis = retentionMillis;
  }

  static HistoryRetention of(SubtaskSpec spec) {
    boolean hasHistory =
        spec.stage().head().states().stream()
            .map(StateDescriptor::kind)
            .anyMatch(StateKind::isUsers);
    return new HistoryRetention(hasHistory ? spec.retentionMillis() : 0);
  }

  /** Takes in what the state needs as of a checkpoint. They come in order. */
  void note(long clock, long keepFrom) {
    if (retentionMillis == 0) {
      released = keepFrom;
    } else if (keepFrom > (rises.isEmpty() ? released : rises.getLast().keepFrom)) {
      // Forgetting a rise only keeps records for longer. One may be ahead if the clock was set
      // back.
      while (!rises.isEmpty() && partOf(rises.getLast().clock) >= partOf(clock)) {
        rises.removeLast();
      }
      rises.add(new Rise(clock, keepFrom));
    }
  }

  /** The first record that the state of any retained time needs. */
  long keepFrom(long now) {
    while (nextReleaseAt() <= now) {
      released = rises.removeFirst().keepFrom;
    }
    return released;
  }

  /** When time alone will let more records go. */
  long nextReleaseAt() {
    return rises.isEmpty() ? Long.MAX_VALUE : rises.getFirst().clock + retentionMillis;
  }

  private long partOf(long clock) {
    return clock / Math.max(1, retentionMillis / PARTS);
  }
}
