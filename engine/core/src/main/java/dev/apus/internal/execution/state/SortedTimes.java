package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A set of times in a sorted array, each followed by a fixed number of words, and perhaps with an
 * object. Times are nearly always added and removed near an end, and that moves little.
 */
class SortedTimes {
  /** This and the header of its array. */
  private static final int OWN_BYTES = 64;

  private final int width;
  private long[] rows;
  private @Nullable Object @Nullable [] objects;
  private int from;
  private int to;

  SortedTimes(int wordsOfEach) {
    width = 1 + wordsOfEach;
    rows = new long[width];
  }

  public final int size() {
    return to - from;
  }

  /** Counted from the earliest. */
  final long get(int index) {
    return rows[(from + Objects.checkIndex(index, size())) * width];
  }

  /** The index of the first time that is not before this one, or the size. */
  final int ceiling(long time) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rows[middle * width] < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - from;
  }

  /** Or -1. */
  final int indexOf(long time) {
    int index = ceiling(time);
    return index < size() && get(index) == time ? index : -1;
  }

  final boolean contains(long time) {
    return indexOf(time) >= 0;
  }

  /** Adds a time if it is not there, and returns its index. */
  final int add(long time) {
    int index = ceiling(time);
    if (index < size() && get(index) == time) {
      return index;
    }
    boolean nearFront = index < size() / 2;
    if (nearFront ? from == 0 : to == capacity()) {
      resize();
    }
    if (nearFront) {
      shift(from, from-- + index, -1);
    } else {
      shift(from + index, to++, 1);
    }
    rows[(from + index) * width] = time;
    return index;
  }

  /** Returns whether it was there. */
  final boolean remove(long time) {
    int index = indexOf(time);
    if (index < 0) {
      return false;
    }
    int at = from + index;
    boolean nearFront = index < to - at;
    if (nearFront) {
      shift(from++, at, 1);
    } else {
      shift(at + 1, to--, -1);
    }
    if (objects != null) {
      objects[nearFront ? from - 1 : to] = null;
    }
    if (size() < capacity() / 8) {
      resize();
    }
    return true;
  }

  /** The array that has the words, until the next change. */
  final long[] words() {
    return rows;
  }

  final int firstWordOf(int index) {
    return (from + index) * width + 1;
  }

  final Object objectOf(int index) {
    return requireNonNull(requireNonNull(objects)[from + index]);
  }

  final void setObject(int index, Object object) {
    objects = objects == null ? new Object[capacity()] : objects;
    objects[from + index] = object;
  }

  /** The heap that it takes, without its objects. */
  final long ownBytes() {
    return OWN_BYTES + (long) Long.BYTES * rows.length;
  }

  private int capacity() {
    return rows.length / width;
  }

  /** Leaves room at both ends, in proportion to the size. */
  private void resize() {
    int size = size();
    int margin = size / 2;
    long[] moved = new long[(size + 2 * margin + 1) * width];
    System.arraycopy(rows, from * width, moved, margin * width, size * width);
    rows = moved;
    if (objects != null) {
      Object[] movedObjects = new Object[capacity()];
      System.arraycopy(objects, from, movedObjects, margin, size);
      objects = movedObjects;
    }
    from = margin;
    to = margin + size;
  }

  private void shift(int start, int end, int by) {
    System.arraycopy(rows, start * width, rows, (start + by) * width, (end - start) * width);
    if (objects != null) {
      System.arraycopy(objects, start, objects, start + by, end - start);
    }
  }
}
