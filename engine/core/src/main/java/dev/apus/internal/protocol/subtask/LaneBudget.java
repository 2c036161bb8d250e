package dev.apus.internal.protocol.subtask;

import dev.apus.internal.execution.store.MemoryBudget;

/** One subtask's part of the heap that an engine's records may take on their way. */
final class LaneBudget {
  private final MemoryBudget.Share share;
  private final long mostBytes;
  private long limit;

  LaneBudget(SubtaskLimits limits) {
    share = limits.memory().lanes().new Share();
    mostBytes = limits.heldBytes();
    limit = mostBytes;
  }

  /** Notes the weight of its unacknowledged output, and of the buffers in which it takes input. */
  void note(long output, long buffers) {
    limit = Math.max(1, Math.min(mostBytes, share.limitAt(output + buffers) - buffers));
  }

  /** What its output may take. It is never 0, so one unit can always be made. */
  long limit() {
    return limit;
  }

  void close() {
    share.close();
  }
}
