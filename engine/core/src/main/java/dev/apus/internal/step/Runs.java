package dev.apus.internal.step;

import dev.apus.internal.state.Cell;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The records of one turn, sorted into one run for each key by counting. Runs are in the order of
 * their first records, and keep the order of their own.
 */
final class Runs {
  private static final int LEFT_OUT = -1;

  final List<Cell> cells = new ArrayList<>();

  /** After {@link #sort}, the records' indexes run by run. */
  int[] order = {};

  private int[] runOfRecord = {};

  /** The length of each run while they are collected, and then where it ends in the order. */
  private int[] ends = {};

  private int records;

  /** Makes room for the records up to an index, each of which is left out unless it is added. */
  void extendTo(int size) {
    if (runOfRecord.length < size) {
      runOfRecord = Arrays.copyOf(runOfRecord, 2 * size);
      ends = Arrays.copyOf(ends, 2 * size);
      order = new int[2 * size];
    }
    Arrays.fill(runOfRecord, records, size, LEFT_OUT);
    records = size;
  }

  /** Returns whether the record is its key's first. */
  boolean add(int index, Cell cell) {
    boolean first = cell.run == Cell.NO_RUN;
    if (first) {
      cell.run = cells.size();
      cells.add(cell);
    }
    runOfRecord[index] = cell.run;
    ends[cell.run]++;
    return first;
  }

  void sort() {
    int start = 0;
    for (int run = 0; run < cells.size(); run++) {
      int length = ends[run];
      ends[run] = start;
      start += length;
    }
    for (int index = 0; index < records; index++) {
      if (runOfRecord[index] != LEFT_OUT) {
        order[ends[runOfRecord[index]]++] = index;
      }
    }
  }

  /** Where a run begins in the order; for the run after the last, where that ends. */
  int startOf(int run) {
    return run == 0 ? 0 : ends[run - 1];
  }

  void clear() {
    Arrays.fill(ends, 0, cells.size(), 0);
    cells.clear();
    records = 0;
  }
}
