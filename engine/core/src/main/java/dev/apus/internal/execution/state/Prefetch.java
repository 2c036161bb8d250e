package dev.apus.internal.execution.state;

import org.jspecify.annotations.Nullable;

/**
 * Draws objects into the processor's cache shortly before they are needed. Java has no instruction
 * for that, but a tight loop of independent reads has many cache misses under way at once, where
 * the calls that follow would wait for them one by one.
 */
public final class Prefetch {
  /** Enough to overlap the misses, and few enough to stay in the nearest cache. */
  public static final int BLOCK = 64;

  private static final int SLOTS = 2;

  @SuppressWarnings("UnusedVariable")
  private long residue;

  /** Takes what reads gave, which keeps them from being optimised away. */
  public void keep(long sum) {
    residue += sum;
  }

  public void objects(Object[] objects, int from, int to) {

    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += header(objects[i]);
    }
    keep(sum);
  }

  public void rows(@Nullable Cell[] cells, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      Cell cell = cells[i];
      if (cell != null) {
        sum += cell.page.touch(cell.number);
      }
    }
    keep(sum);
  }

  /** The first few slots of each cell. */
  public void contents(Cell[] cells, int from, int to) {
    for (int slot = 0; slot < Math.min(SLOTS, cells[from].slotCount()); slot++) {
      long sum = 0;
      for (int i = from; i < to; i++) {
        Object content = cells[i].content(slot);
        sum += content instanceof MapContent map ? map.entries.touch() : header(content);
      }
      keep(sum);
    }
  }

  public void longKeys(byte[] @Nullable [] keys, int from, int count) {
    int sum = 0;
    for (int i = from; i < from + count; i++) {
      sum += lastOf(keys[i]);
    }
    keep(sum);
  }

  public static int lastOf(byte @Nullable [] longKey) {
    return longKey == null ? 0 : longKey[longKey.length - 1];
  }

  /** Reads the object's header. */
  public static int header(@Nullable Object object) {
    return object instanceof Prefetch ? 1 : 0;
  }
}
