package dev.apus.internal.execution.state;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * When the entries of one list or map expire, for counting the live ones. A count costs only the
 * times that lie between it and the last.
 */
final class Expiries {
  private static final int BYTES_PER_TIME = 64;

  private final ToLongFunction<Object> expiryOf;
  private final NavigableMap<Long, Integer> entriesAt = new TreeMap<>();
  private long countedAt = Long.MIN_VALUE;
  private int live;

  Expiries(Iterable<Object> entries, ToLongFunction<Object> expiryOf) {
    this.expiryOf = expiryOf;
    entries.forEach(entry -> replace(null, entry));
  }

  void replace(@Nullable Object before, @Nullable Object after) {
    if (before != null) {
      count(expiryOf.applyAsLong(before), -1);
    }
    if (after != null) {
      count(expiryOf.applyAsLong(after), 1);
    }
  }

  int liveAt(long time) {
    long from = Math.min(time, countedAt);
    long to = Math.max(time, countedAt);
    for (int entries : entriesAt.subMap(from, false, to, true).values()) {
      live += time < countedAt ? entries : -entries;
    }
    countedAt = time;
    return live;
  }

  static long weigh(@Nullable Expiries expiries) {
    return expiries == null ? 0 : (long) BYTES_PER_TIME * expiries.entriesAt.size();
  }

  private void count(long expiry, int change) {
    entriesAt.merge(expiry, change, (a, b) -> a + b == 0 ? null : a + b);
    live += expiry > countedAt ? change : 0;
  }
}
