package dev.apus.internal.protocol.subtask;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/**
 * Tells a source what it will never be asked for again. While a kept backup could ask, that waits.
 * The waiting positions are not stored: a restart begins with the present ones.
 */
final class Releases {
  /** Positions that were committed at about the same time wait together. */
  private static final long GROUP_MILLIS = 1000;

  private static final int MAX_GROUPS = 4096;

  private static final class Group {
    final Map<String, Object> positions = new TreeMap<>();
    final long firstAt;
    long lastAt;

    Group(long now) {
      firstAt = now;
    }
  }

  private final BiConsumer<String, Object> source;
  private final LongSupplier oldestBackup;
  private final Map<String, Object> fresh = new TreeMap<>();
  private final Deque<Group> waiting = new ArrayDeque<>();

  /** See {@link SubtaskHost#oldestBackup}. */
  Releases(BiConsumer<String, Object> source, LongSupplier oldestBackup) {
    this.source = source;
    this.oldestBackup = oldestBackup;
  }

  /** Takes positions before which all is durable. */
  void add(Map<String, Object> positions) {
    if (oldestBackup.getAsLong() == Long.MAX_VALUE) {
      positions.forEach(source);
    } else {
      fresh.putAll(positions);
    }
  }

  /** Returns when to be called again. */
  long releaseDue(long now) {
    if (!fresh.isEmpty()) {
      if (waiting.isEmpty()
          || (now - waiting.getLast().firstAt >= GROUP_MILLIS && waiting.size() < MAX_GROUPS)) {
        waiting.add(new Group(now));
      }
      waiting.getLast().positions.putAll(fresh);
      waiting.getLast().lastAt = now;
      fresh.clear();
    }
    while (!waiting.isEmpty() && waiting.getFirst().lastAt < oldestBackup.getAsLong()) {
      waiting.removeFirst().positions.forEach(source);
    }
    return waiting.isEmpty() ? Long.MAX_VALUE : now + GROUP_MILLIS;
  }
}
