package dev.apus.internal.execution.column;

import dev.apus.connector.SourceContext;
import dev.apus.internal.sharding.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the records, timers or visits that set off one unit of work. Outputs name a
 * row here instead of copying it, so fused steps pass only values along.
 */
public final class RecordMetadata {
  public static final long NO_TIME = Long.MIN_VALUE;

  private long[] times = {};
  private boolean[] late = {};
  public final PositionColumn positions = new PositionColumn();

  private int size;

  /** Where the rows of the last batch end. */
  private int endOfInput;

  private long forgotten;

  /** Without any, the column has only {@link #NO_TIME}, and need not have all the rows. */
  private boolean holdsTimes;

  /** Likewise. Late marks are rare. */
  private boolean holdsLate;

  /** Appends the rows of a batch, and returns the index of the first. */
  public int addAll(Rows rows) {
    int first = reserve(rows.size());
    if (rows.times() != null) {
      holdTimes();
      System.arraycopy(rows.times(), 0, times, first, rows.size());
    }
    if (rows.late() != null) {
      holdLate();
      System.arraycopy(rows.late(), 0, late, first, rows.size());
    }
    if (rows.positions() != null) {
      positions.append(first, rows);
    }
    endOfInput = size;
    return first;
  }

  /** Says that all the rows of this unit will be read from one partition. */
  public void beginRead(String partition) {
    positions.beginRead(partition);
  }

  /** Adds rows for what a source has read, and returns the index of the first. */
  public int addReads(long[] offsets, int count) {
    int first = reserve(count);
    positions.setOffsets(first, offsets, count);
    return first;
  }

  /** Adds a row for a timer or a visit. */
  public int add(long time) {
    return add(time, false, "", 0);
  }

  public int add(long time, boolean isLate, String partition, long offset) {
    int row = reserve(1);
    positions.set(row, partition, offset);
    setTime(row, time);
    setLate(row, isLate);
    return row;
  }

  /** Adds a copy of a row, for an output that differs from its cause in time. */
  public int copy(int original) {
    return add(
        time(original),
        isLate(original),
        positions.partition(original),
        positions.offset(original));
  }

  public long time(int row) {
    return holdsTimes ? times[row] : NO_TIME;
  }

  public void setTime(int row, long time) {
    if (!holdsTimes) {
      holdTimes();
    }
    times[row] = time;
  }

  /** What has no time of its own, such as a visit's output, happens at the watermark. */
  public long[] pickTimes(Selection rows, long watermark) {
    holdTimes();
    long[] picked = rows.of(times);
    for (int i = 0, size = rows.size(); i < size; i++) {
      picked[i] = picked[i] == NO_TIME ? watermark : picked[i];
    }
    return picked;
  }

  /** Null if none of the rows is late. */
  public boolean @Nullable [] pickLateMarks(Selection rows) {
    boolean[] marks = null;
    for (int i = 0; holdsLate && i < rows.size(); i++) {
      if (late[rows.row(i)]) {
        marks = marks == null ? new boolean[rows.size()] : marks;
        marks[i] = true;
      }
    }
    return marks;
  }

  public boolean isLate(int row) {
    return holdsLate && late[row];
  }

  public void setLate(int row, boolean mark) {
    if (mark) {
      holdLate();
    }
    if (holdsLate) {
      late[row] = mark;
    }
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

  /** A row's place among all that the unit has had. */
  public long placeOf(int row) {
    return forgotten + row;
  }

  /** Lets go of the rows after the last batch, once no output names them. */
  public void forgetAfterInput() {
    blankFrom(endOfInput);
    forgotten += size - endOfInput;
    size = endOfInput;
  }

  public void clear() {
    blankFrom(0);
    holdsLate = false;
    holdsTimes = false;
    positions.clear();
    size = 0;
    endOfInput = 0;
    forgotten = 0;
  }

  private int reserve(int rows) {
    int first = size;
    size += rows;
    if (holdsTimes) {
      holdTimes();
    }
    if (holdsLate) {
      holdLate();
    }
    return first;
  }

  private void holdTimes() {
    holdsTimes = true;
    int before = times.length;
    if (size > before) {
      times = Arrays.copyOf(times, size + size / 2);
      Arrays.fill(times, before, times.length, NO_TIME);
    }
  }

  private void holdLate() {
    holdsLate = true;
    late = size > late.length ? Arrays.copyOf(late, size + size / 2) : late;
  }

  private void blankFrom(int row) {
    if (holdsLate) {
      Arrays.fill(late, row, size, false);
    }
    if (holdsTimes) {
      Arrays.fill(times, row, size, NO_TIME);
    }
  }
}
