package dev.apus.internal.execution.store;

import dev.apus.internal.execution.state.Cell;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a ledger short. It goes round the key groups and writes their cells whole, a little in each
 * record, so that every record from before a group's last round is no longer needed for it.
 *
 * <p>Recovery may then meet changes to a cell whose beginning is deleted. That does no harm: a
 * later entry replaces or deletes the whole cell.
 */
final class Compactor {
  /** One byte is rewritten for this many appended, so a ledger is about four times its state. */
  private static final int APPENDED_PER_REWRITTEN = 3;

  /** A sweep is only larger than this in a record whose changes are. */
  private static final int USUAL_SWEEP_BYTES = 4 << 20;

  /** To do at once all the cleaning that recovery finds due would delay the first results. */
  private static final int BACKLOG_BYTES_PER_RECORD = 512 << 10;

  private final int firstGroup;
  private final int minSweepBytes;
  private final CompactionRounds rounds;

  private int range;
  private byte @Nullable [] lastKey;
  private long appendedBytes;

  /** What recovery found appended since the last sweep, and has yet to be earned. */
  private long backlogBytes;

  /** The weight of the cells at the last record. */
  private long lastWeight;

  /** What has been appended as the state grew, and has earned no cleaning yet. */
  private long deferredBytes;

  Compactor(StoreResources resources, int minSweepBytes) {
    this.minSweepBytes = minSweepBytes;
    firstGroup = resources.first();
    rounds = new CompactionRounds(resources);
  }

  void earn(long bytes) {
    appendedBytes += bytes;
  }

  /** For changes that recovery has read, after which the cells have some weight. */
  void earnLater(long bytes, long weight) {
    backlogBytes += bytes;
    lastWeight = weight;
  }

  /**
   * To be called once for each record that may sweep. Bytes that only add to the state leave
   * nothing behind to clean, until that state goes. Growth is known only by weight, which
   * overstates it, and so delays cleaning by up to that weight.
   */
  void earnForChanges(long bytes, long weight) {
    long deferred = Math.max(Math.min(weight - lastWeight, bytes), -deferredBytes);
    deferredBytes += deferred;
    lastWeight = weight;
    long ofBacklog = Math.min(backlogBytes, BACKLOG_BYTES_PER_RECORD);
    backlogBytes -= ofBacklog;
    appendedBytes += bytes - deferred + ofBacklog;
  }

  boolean isDue(CellStore cells) {
    return appendedBytes / APPENDED_PER_REWRITTEN >= minSweepBytes || hasEarnedARound(cells);
  }

  boolean isOverdue() {
    return appendedBytes / APPENDED_PER_REWRITTEN >= USUAL_SWEEP_BYTES;
  }

  /** Rewrites as much as has been earned, and no further than the end of the round. */
  StateDelta.Sweep sweep(CellStore cells, Cell operator, PendingChanges pending) {
    int start = pending.encodedBytes();
    long limit =
        start
            + Math.min(appendedBytes / APPENDED_PER_REWRITTEN, Math.max(USUAL_SWEEP_BYTES, start));
    if (hasEarnedARound(cells)) {
      range = 0;
      lastKey = null;
    }
    int first = range;
    boolean resumed = lastKey != null;
    KeyCursor stop = cells.rewrite(new KeyCursor(firstGroup + range, lastKey), limit);

    if (stop == null) {
      pending.encodeWhole(operator, true);
      appendedBytes = 0;
      backlogBytes = 0;
    }
    appendedBytes -= (long) (pending.encodedBytes() - start) * APPENDED_PER_REWRITTEN;
    range = stop == null ? 0 : stop.group() - firstGroup;
    lastKey = stop == null ? null : stop.key();
    return new StateDelta.Sweep(first, resumed, (stop == null ? rounds.ranges() : range) - first);
  }

  void written(StateDelta.Sweep sweep, long sequence) {
    rounds.written(sweep, sequence);
  }

  /** As {@link #written}, in recovery. A range that was left half done is begun again. */
  void recovered(StateDelta.Sweep sweep, long sequence) {
    written(sweep, sequence);
    range = (sweep.firstRange() + sweep.completed()) % rounds.ranges();
    appendedBytes = 0;
    backlogBytes = 0;
  }

  long keepFrom() {
    return rounds.keepFrom();
  }

  /** State that is small, or has shrunk, is rewritten at once, which frees all earlier records. */
  private boolean hasEarnedARound(CellStore cells) {
    return appendedBytes >= minSweepBytes
        && cells.weighAtMost(Math.min(appendedBytes / APPENDED_PER_REWRITTEN, USUAL_SWEEP_BYTES));
  }
}
