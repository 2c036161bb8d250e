package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.connector.SourceContext;
import dev.apus.internal.state.Cell;
import dev.apus.sharding.Rows;
import java.util.Arrays;

/**
 * What is known about the records, timers or visits that set off one unit of work. Outputs name a
 * row here instead of copying it, so fused steps pass only values along.
 */
public final class Causes {
  public static final long NO_TIME = Long.MIN_VALUE;

  public long[] keys = {};
  public byte[][] longKeys = {};
  public long[] times = {};
  private boolean[] late = {};
  final PositionColumn positions = new PositionColumn();

  private int size;
  private boolean holdsLongKeys;

  /** Late marks are rare, and without any the column need not be fetched from memory. */
  private boolean holdsLate;

  /** Appends the rows of a batch, and returns the index of the first. */
  int addAll(Rows rows) {
    int first = reserve(rows.size());
    if (rows.keys() != null) {
      System.arraycopy(rows.keys(), 0, keys, first, rows.size());
    }
    if (rows.longKeys() != null) {
      System.arraycopy(rows.longKeys(), 0, longKeys, first, rows.size());
      holdsLongKeys = true;
    }
    if (rows.times() == null) {
      Arrays.fill(times, first, size, NO_TIME);
    } else {
      System.arraycopy(rows.times(), 0, times, first, rows.size());
    }
    if (rows.late() != null) {
      System.arraycopy(rows.late(), 0, late, first, rows.size());
      holdsLate = true;
    }
    if (rows.size() > 0) {
      positions.append(first, requireNonNull(rows.positions()));
    }
    return first;
  }

  /** Says that all the rows of this unit will be read from one partition. */
  public void beginRead(String partition) {
    positions.beginRead(partition);
  }

  /** Adds a row for what a source has read. */
  public int addRead(long offset) {
    int row = reserve(1);
    times[row] = NO_TIME;
    positions.setOffset(row, offset);
    return row;
  }

  /** Adds a row for a timer or a visit. */
  int add(Cell cell, long time) {
    int row = reserve(1);
    positions.set(row, "", 0);
    times[row] = time;
    keys[row] = cell.word;
    if (cell.longKey != null) {
      longKeys[row] = cell.longKey;
      holdsLongKeys = true;
    }
    return row;
  }

  /** Adds a copy of a row, for an output that differs from its cause in time. */
  public int copy(int original) {
    int row = reserve(1);
    positions.set(row, positions.partition(original), positions.offset(original));
    keys[row] = keys[original];
    longKeys[row] = longKeys[original];
    times[row] = times[original];
    late[row] = late[original];
    return row;
  }

  boolean isLate(int row) {
    return holdsLate && late[row];
  }

  public void setLate(int row, boolean mark) {
    late[row] = mark;
    holdsLate |= mark;
  }

  /** For errors. */
  public String describe(int row) {
    return positions.partition(row).isEmpty()
        ? "a record that no source read"
        : "the record from "
            + SourceContext.labelOf(positions.partition(row))
            + ":"
            + positions.offset(row);
  }

  void clear() {
    if (holdsLate) {
      Arrays.fill(late, 0, size, false);
      holdsLate = false;
    }
    if (holdsLongKeys) {
      Arrays.fill(longKeys, 0, size, null);
      holdsLongKeys = false;
    }
    positions.clear();
    size = 0;
  }

  private int reserve(int rows) {
    int first = size;
    size += rows;
    if (size > times.length) {
      int capacity = Math.max(size, 2 * times.length);
      keys = Arrays.copyOf(keys, capacity);
      longKeys = Arrays.copyOf(longKeys, capacity);
      times = Arrays.copyOf(times, capacity);
      late = Arrays.copyOf(late, capacity);
      positions.growTo(capacity);
    }
    return first;
  }
}
