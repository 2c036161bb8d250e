package dev.apus.internal.execution.column;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sharding.Positions;
import dev.apus.internal.sharding.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The source positions of the {@link RecordMetadata}. Most units never look at those that their
 * batches bring, so these are only copied in when one is asked for.
 */
public final class PositionColumn {
  private final List<Rows> uncopied = new ArrayList<>();
  private int firstUncopied;
  private String[] partitions = {};
  private long[] offsets = {};

  /** The partition of all rows, in a unit that is a source's read. */
  private @Nullable String common;

  void beginRead(String partition) {
    common = partition;
  }

  void setOffsets(int firstRow, long[] read, int count) {
    reserve(firstRow + count);
    System.arraycopy(read, 0, offsets, firstRow, count);
  }

  void set(int row, String partition, long offset) {
    copyIn();
    reserve(row + 1);
    partitions[row] = partition;
    offsets[row] = offset;
  }

  void append(int firstRow, Rows batch) {
    firstUncopied = uncopied.isEmpty() ? firstRow : firstUncopied;
    uncopied.add(batch);
  }

  public String partition(int row) {
    copyIn();
    return common == null ? partitions[row] : common;
  }

  public long offset(int row) {
    copyIn();
    return offsets[row];
  }

  public Positions pick(Selection selection) {
    copyIn();
    return new Positions(
        common == null ? selection.of(partitions) : new String[] {common}, selection.of(offsets));
  }

  void clear() {
    uncopied.clear();
    common = null;
  }

  private void reserve(int rows) {
    if (rows > offsets.length) {
      partitions = Arrays.copyOf(partitions, rows + rows / 2);
      offsets = Arrays.copyOf(offsets, partitions.length);
    }
  }

  private void copyIn() {
    if (uncopied.isEmpty()) {
      return;
    }
    int row = firstUncopied;
    for (Rows rows : uncopied) {
      Positions batch = requireNonNull(rows.positions());
      int size = rows.size();
      reserve(row + size);
      System.arraycopy(batch.offsets(), 0, offsets, row, size);
      if (batch.partitions().length == size) {
        System.arraycopy(batch.partitions(), 0, partitions, row, size);
      } else {
        Arrays.fill(partitions, row, row + size, batch.partition(0));
      }
      row += size;
    }
    uncopied.clear();
  }
}
