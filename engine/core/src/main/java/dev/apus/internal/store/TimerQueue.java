package dev.apus.internal.store;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sharding.Keys;
import dev.apus.internal.state.TimerContent;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A heap of the resident keys that have timers of one kind, by time and then by key. What it orders
 * by is kept beside the entries, so that the four children of one are compared within a line or two
 * of the cache.
 */
final class TimerQueue {
  private static final int CHILDREN = 4;
  private static final int LEAST_CAPACITY = 16;

  private @Nullable TimerContent[] entries = new TimerContent[LEAST_CAPACITY];

  /** For each entry, its time and the word of its key. */
  private long[] ranks = new long[2 * LEAST_CAPACITY];

  private int size;

  @Nullable TimerContent first() {
    return entries[0];
  }

  /** Brings a key's place up to date with its timers. */
  void update(TimerContent timers) {
    if (timers.size() == 0) {
      remove(timers);
    } else if (timers.queueIndex == TimerContent.NOT_QUEUED) {
      timers.queuedAt = timers.earliest();
      if (size == entries.length) {
        resize(2 * size);
      }
      sift(timers, size++);
    } else if (timers.queuedAt != timers.earliest()) {
      timers.queuedAt = timers.earliest();
      sift(timers, timers.queueIndex);
    }
  }

  void remove(TimerContent timers) {
    int hole = timers.queueIndex;
    if (hole == TimerContent.NOT_QUEUED) {
      return;
    }
    TimerContent last = at(--size);
    entries[size] = null;
    if (hole < size) {
      sift(last, hole);
    }
    timers.queueIndex = TimerContent.NOT_QUEUED;
    if (size < entries.length / 8 && entries.length > LEAST_CAPACITY) {
      resize(entries.length / 2);
    }
  }

  /** Moves a hole up or down until the entry belongs in it. */
  private void sift(TimerContent entry, int start) {
    long time = entry.queuedAt;
    long word = entry.cell.word();
    int hole = start;
    while (hole > 0 && precedes(time, word, entry, (hole - 1) / CHILDREN)) {
      hole = fill(hole, (hole - 1) / CHILDREN);
    }
    while (CHILDREN * (long) hole + 1 < size) {
      int child = leastChildOf(hole);
      if (precedes(time, word, entry, child)) {
        break;
      }
      hole = fill(hole, child);
    }
    put(hole, time, word, entry);
  }

  private int leastChildOf(int parent) {
    int least = CHILDREN * parent + 1;
    for (int child = least + 1, end = Math.min(size, least + CHILDREN); child < end; child++) {
      if (precedes(ranks[2 * child], ranks[2 * child + 1], at(child), least)) {
        least = child;
      }
    }
    return least;
  }

  private boolean precedes(long time, long word, TimerContent entry, int other) {
    if (time != ranks[2 * other]) {
      return time < ranks[2 * other];
    }
    long otherWord = ranks[2 * other + 1];
    if (Keys.isLong(word) || Keys.isLong(otherWord)) {
      return entry.cell.compareTo(at(other).cell) < 0;
    }
    return Keys.compare(word, null, otherWord, null) < 0;
  }

  private int fill(int hole, int from) {
    put(hole, ranks[2 * from], ranks[2 * from + 1], at(from));
    return from;
  }

  private void put(int index, long time, long word, TimerContent entry) {
    ranks[2 * index] = time;
    ranks[2 * index + 1] = word;
    entries[index] = entry;
    entry.queueIndex = index;
  }

  private TimerContent at(int index) {
    return requireNonNull(entries[index]);
  }

  private void resize(int capacity) {
    entries = Arrays.copyOf(entries, capacity);
    ranks = Arrays.copyOf(ranks, 2 * capacity);
  }
}
