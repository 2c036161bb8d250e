package dev.apus.internal.execution.store;

/**
 * The heap that keyed state, or unacknowledged output, may take in all the subtasks that share it.
 * Each may have what the others leave, and is sure of an equal part, which the others then make
 * room for.
 */
public final class MemoryBudget {
  /** A subtask looks again after taking this share of what it is sure of. */
  private static final int STEPS = 16;

  private final long bytes;
  private long taken;
  private int members;

  public MemoryBudget(long bytes) {
    this.bytes = bytes;
  }

  public long bytes() {
    return bytes;
  }

  /** One subtask's part. It counts from its first use until it is closed. */
  public final class Share {
    private long weight;
    private boolean counts;

    /** Notes what the subtask takes now, and returns what it may. */
    public long limitAt(long now) {
      synchronized (MemoryBudget.this) {
        members += counts ? 0 : 1;
        counts = true;
        taken += now - weight;
        weight = now;
        return Math.max(bytes / members, bytes - (taken - weight));
      }
    }

    long step() {
      synchronized (MemoryBudget.this) {
        return bytes / Math.max(1, members) / STEPS;
      }
    }

    public void close() {
      synchronized (MemoryBudget.this) {
        members -= counts ? 1 : 0;
        counts = false;
        taken -= weight;
        weight = 0;
      }
    }
  }
}
