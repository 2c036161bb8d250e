package dev.apus.internal.store;

import dev.apus.internal.state.TimerContent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A binary heap of the resident keys that have timers of one kind, by time and then by key. */
final class TimerQueue {
  private final List<TimerContent> heap = new ArrayList<>();

  @Nullable TimerContent first() {
    return heap.isEmpty() ? null : heap.get(0);
  }

  /** Brings a key's place up to date with its timers. */
  void update(TimerContent timers) {
    if (timers.size() == 0) {
      remove(timers);
    } else if (timers.queueIndex == TimerContent.NOT_QUEUED) {
      timers.queuedAt = timers.earliest();
      heap.add(timers);
      sift(timers, heap.size() - 1);
    } else if (timers.queuedAt != timers.earliest()) {
      timers.queuedAt = timers.earliest();
      sift(timers, timers.queueIndex);
    }
  }

  void remove(TimerContent timers) {
    int hole = timers.queueIndex;
    if (hole != TimerContent.NOT_QUEUED) {
      TimerContent last = heap.remove(heap.size() - 1);
      if (hole < heap.size()) {
        sift(last, hole);
      }
      timers.queueIndex = TimerContent.NOT_QUEUED;
    }
  }

  /** Moves a hole up or down until the entry belongs in it. */
  private void sift(TimerContent entry, int start) {
    int hole = start;
    while (hole > 0 && precedes(entry, heap.get((hole - 1) / 2))) {
      hole = fill(hole, (hole - 1) / 2);
    }
    for (int child = 2 * hole + 1; child < heap.size(); child = 2 * hole + 1) {
      if (child + 1 < heap.size() && precedes(heap.get(child + 1), heap.get(child))) {
        child++;
      }
      if (!precedes(heap.get(child), entry)) {
        break;
      }
      hole = fill(hole, child);
    }
    heap.set(hole, entry);
    entry.queueIndex = hole;
  }

  private int fill(int hole, int from) {
    TimerContent moved = heap.get(from);
    heap.set(hole, moved);
    moved.queueIndex = hole;
    return from;
  }

  private static boolean precedes(TimerContent a, TimerContent b) {
    return a.queuedAt != b.queuedAt ? a.queuedAt < b.queuedAt : a.cell.compareTo(b.cell) < 0;
  }
}
