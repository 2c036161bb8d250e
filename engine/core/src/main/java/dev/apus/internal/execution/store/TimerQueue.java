package dev.apus.internal.execution.store;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.sharding.KeyWords;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A heap of the resident keys that have timers of one kind, by time and then by key. It holds rows
 * by their numbers, and what it orders by beside them, so that the four children of an entry are
 * compared within two lines of the cache.
 */
final class TimerQueue {
  private static final int CHILDREN = 4;
  private static final int LEAST_CAPACITY = 16;

  /** The words of an entry. */
  private static final int TIME = 0;

  private static final int KEY = 1;
  private static final int ROW = 2;
  private static final int WIDTH = 3;

  private final IntFunction<Cell> cells;
  private long[] entries = new long[WIDTH * LEAST_CAPACITY];
  private int size;

  /** For each row, its place in the heap plus one, or 0. */
  private int[] places = {};

  /** Takes a way from a row's number to its cell, for comparing long keys. */
  TimerQueue(IntFunction<Cell> cells) {
    this.cells = cells;
  }

  @Nullable Cell first() {
    return size == 0 ? null : cells.apply((int) entries[ROW]);
  }

  /** Or {@code Long.MAX_VALUE}. */
  long firstTime() {
    return size == 0 ? Long.MAX_VALUE : entries[TIME];
  }

  /** Adds a key, or moves it to where its earliest timer now puts it. */
  void update(Cell cell, long earliest) {
    int place = placeOf(cell);
    if (place < 0) {
      if (cell.number >= places.length) {
        places = Arrays.copyOf(places, cell.number + cell.number / 2 + LEAST_CAPACITY);
      }
      if (WIDTH * size == entries.length) {
        entries = Arrays.copyOf(entries, 2 * entries.length);
      }
      sift(earliest, cell.word(), cell.number, size++);
    } else if (entries[WIDTH * place + TIME] != earliest) {
      sift(earliest, cell.word(), cell.number, place);
    }
  }

  void remove(Cell cell) {
    int hole = placeOf(cell);
    if (hole < 0) {
      return;
    }
    int last = WIDTH * --size;
    if (hole < size) {
      sift(entries[last + TIME], entries[last + KEY], (int) entries[last + ROW], hole);
    }
    places[cell.number] = 0;
    if (WIDTH * size < entries.length / 8 && entries.length > WIDTH * LEAST_CAPACITY) {
      entries = Arrays.copyOf(entries, entries.length / 2);
    }
  }

  private int placeOf(Cell cell) {
    return cell.number < places.length ? places[cell.number] - 1 : -1;
  }

  /** Moves a hole up or down until the entry belongs in it. */
  private void sift(long time, long key, int row, int start) {
    int hole = start;
    while (hole > 0 && precedes(time, key, row, (hole - 1) / CHILDREN)) {
      hole = fill(hole, (hole - 1) / CHILDREN);
    }
    while (CHILDREN * (long) hole + 1 < size) {
      int child = leastChildOf(hole);
      if (precedes(time, key, row, child)) {
        break;
      }
      hole = fill(hole, child);
    }
    put(hole, time, key, row);
  }

  private int leastChildOf(int parent) {
    int least = CHILDREN * parent + 1;
    for (int child = least + 1, end = Math.min(size, least + CHILDREN); child < end; child++) {
      int at = WIDTH * child;
      if (precedes(entries[at + TIME], entries[at + KEY], (int) entries[at + ROW], least)) {
        least = child;
      }
    }
    return least;
  }

  private boolean precedes(long time, long key, int row, int other) {
    int at = WIDTH * other;
    if (time != entries[at + TIME]) {
      return time < entries[at + TIME];
    }
    if (KeyWords.isLong(key) || KeyWords.isLong(entries[at + KEY])) {
      return EncodedKey.of(cells.apply(row))
              .compareTo(EncodedKey.of(cells.apply((int) entries[at + ROW])))
          < 0;
    }
    return KeyWords.compare(key, null, entries[at + KEY], null) < 0;
  }

  private int fill(int hole, int from) {
    int at = WIDTH * from;
    put(hole, entries[at + TIME], entries[at + KEY], (int) entries[at + ROW]);
    return from;
  }

  private void put(int place, long time, long key, int row) {
    int at = WIDTH * place;
    entries[at + TIME] = time;
    entries[at + KEY] = key;
    entries[at + ROW] = row;
    places[row] = place + 1;
  }
}
