package dev.apus.internal.execution.state;

/**
 * What the current call has written to a flat slot. It waits beside the row until the call returns,
 * so a call that throws has nothing to undo.
 */
abstract class PendingWrite {
  final StateSlot slot;

  /** Whether the call has written, and if so whether it has left a value in the words. */
  boolean isPending;

  boolean hasValue;
  final long[] written;

  PendingWrite(StateSlot slot) {
    this.slot = slot;
    written = new long[slot.words()];
  }

  void discard() {
    isPending = false;
  }

  /** Puts the write into a row, and returns what it adds to a digest. */
  abstract long applyTo(Cell cell);
}
