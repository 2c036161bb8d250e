package dev.apus.internal.state;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A set of times in a sorted array, each of which may have a value. Times are nearly always added
 * and removed near an end, and that moves little.
 */
final class SortedTimes {
  private long[] times = new long[1];
  private @Nullable Object @Nullable [] values;
  private int from;
  private int to;

  int size() {
    return to - from;
  }

  /** Counted from the earliest. */
  long get(int index) {
    return times[from + Objects.checkIndex(index, size())];
  }

  /** The index of the first time that is not before this one, or the size. */
  int ceiling(long time) {
    int at = Arrays.binarySearch(times, from, to, time);
    return (at >= 0 ? at : -at - 1) - from;
  }

  boolean contains(long time) {
    return Arrays.binarySearch(times, from, to, time) >= 0;
  }

  @Nullable Object valueOf(long time) {
    int at = Arrays.binarySearch(times, from, to, time);
    return at < 0 || values == null ? null : values[at];
  }

  /** Adds the time if it is not there, and removes it if it is. */
  void toggle(long time) {
    int at = Arrays.binarySearch(times, from, to, time);
    if (at >= 0) {
      remove(at);
    } else {
      insert(-at - 1 - from, time);
    }
  }

  /** Gives a time a value, or removes it for null, and returns the value that it had. */
  @Nullable Object put(long time, @Nullable Object value) {
    int at = Arrays.binarySearch(times, from, to, time);
    Object before = at < 0 || values == null ? null : values[at];
    if (value != null) {
      int place = at >= 0 ? at : insert(-at - 1 - from, time);
      values = values == null ? new Object[times.length] : values;
      values[place] = value;
    } else if (at >= 0) {
      remove(at);
    }
    return before;
  }

  void clear() {
    values = null;
    from = 0;
    to = 0;
  }

  private void remove(int at) {
    boolean nearFront = at - from < to - at;
    if (nearFront) {
      shift(from++, at, 1);
    } else {
      shift(at + 1, to--, -1);
    }
    if (values != null) {
      values[nearFront ? from - 1 : to] = null;
    }
    if (size() < times.length / 8) {
      resize();
    }
  }

  /** Returns the place in the arrays. */
  private int insert(int index, long time) {
    boolean nearFront = index < size() / 2;
    if (nearFront ? from == 0 : to == times.length) {
      resize();
    }
    if (nearFront) {
      shift(from, from-- + index, -1);
    } else {
      shift(from + index, to++, 1);
    }
    times[from + index] = time;
    return from + index;
  }

  /** Leaves room at both ends, in proportion to the size. */
  private void resize() {
    int size = size();
    int margin = size / 2;
    long[] moved = new long[size + 2 * margin + 1];
    System.arraycopy(times, from, moved, margin, size);
    times = moved;
    if (values != null) {
      Object[] movedValues = new Object[moved.length];
      System.arraycopy(values, from, movedValues, margin, size);
      values = movedValues;
    }
    from = margin;
    to = margin + size;
  }

  private void shift(int start, int end, int by) {
    System.arraycopy(times, start, times, start + by, end - start);
    if (values != null) {
      System.arraycopy(values, start, values, start + by, end - start);
    }
  }
}
