package dev.apus.internal.step;

import dev.apus.internal.state.Cell;
import dev.apus.internal.store.Cells;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Draws objects into the processor's cache shortly before they are needed. Java has no instruction
 * for that, but a tight loop of independent reads has many cache misses under way at once, where
 * the calls that follow would wait for them one by one.
 */
final class Prefetch {
  /** Enough to overlap the misses, and few enough to stay in the nearest cache. */
  static final int BLOCK = 64;

  /** What a turn with no more keys than this needs of them stays in the cache anyway. */
  static final int KEYS_IN_CACHE = 1024;

  /** Keeps the reads from being optimised away. */
  @SuppressWarnings("UnusedVariable")
  private long residue;

  /** In the order in which they were made, which is the cheapest way to get them from memory. */
  void values(Object[] values, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += touch(values[i]);
    }
    residue += sum;
  }

  void lookups(long[] keys, Runs runs, int from, int to, Cells cells) {
    long sum = 0;
    for (int run = from; run < to; run++) {
      sum += cells.touch(keys[runs.firstOf(run)]);
    }
    residue += sum;
  }

  void cells(List<Cell> cells, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      Cell cell = cells.get(i);
      sum += cell.entity == null ? cell.word : cell.weight;
    }
    residue += sum;
  }

  /** The first two slots of each cell. */
  void states(List<Cell> cells, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      Cell cell = cells.get(i);
      for (int slot = 0; slot < Math.min(2, cell.slots.length); slot++) {
        sum += touch(cell.slots[slot]);
      }
    }
    residue += sum;
  }

  /** A record often reaches into the next line of the cache, where the one made after it begins. */
  void records(Records records, int[] order, int from, int to) {
    Object[] values = records.values;
    int last = records.size - 1;
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += touch(values[order[i]]) + touch(values[Math.min(last, order[i] + 1)]);
    }
    residue += sum;
  }

  void times(Causes causes, int[] order, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += causes.times[order[i]];
    }
    residue += sum;
  }

  /** Reads the object's header. */
  private static int touch(@Nullable Object object) {
    return object instanceof Prefetch ? 1 : 0;
  }
}
