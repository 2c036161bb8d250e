package dev.apus.internal.sharding;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Arrays for the columns of batches, to be used again and again. A batch that waits for its turn
 * would otherwise be copied by each young collection. Threads may share it.
 */
public final class ColumnPool {
  /** Lengths are rounded up by at most this part, so that there are few different ones. */
  private static final int SLACK = 8;

  private final long maxBytes;
  private final Map<Integer, Deque<long[]>> byLength = new HashMap<>();
  private long bytes;

  public ColumnPool(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** The array may be longer, and may hold anything. */
  long[] take(int length) {
    int step = Math.max(1, Integer.highestOneBit(length) / SLACK);
    int rounded = (length + step - 1) / step * step;
    synchronized (this) {
      Deque<long[]> idle = byLength.get(rounded);
      if (idle != null && !idle.isEmpty()) {
        bytes -= (long) Long.BYTES * rounded;
        return idle.pop();
      }
    }
    return new long[rounded];
  }

  synchronized void giveBack(long[] column) {
    // A full pool may be full of lengths that nobody asks for any more.
    if (bytes >= maxBytes) {
      byLength.clear();
      bytes = 0;
    }
    byLength.computeIfAbsent(column.length, unused -> new ArrayDeque<>()).push(column);
    bytes += (long) Long.BYTES * column.length;
  }
}
