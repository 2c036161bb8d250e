package dev.apus.internal.execution.store;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.TimerContent;
import dev.apus.internal.persistence.spill.SpillStore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the next timer of one kind among all keys of a subtask. Resident keys are in a heap, and a
 * spilled key has a row in the spill store that sorts by its earliest timer.
 */
final class TimerIndex {
  private static final int PREFIX_BYTES = 1 + Long.BYTES;
  private static final int KEYS_PER_FETCH = 64;

  private final TimerQueue resident;
  private final int slot;

  /** The first byte of the rows, above that of any key group. */
  private final byte table;

  /** No row sorts before this one, and there is none at all while it is null. */
  private byte @Nullable [] lowerBound;

  TimerIndex(int slot, CellTable cells) {
    this.slot = slot;
    resident = new TimerQueue(cells::get);
    table = (byte) (0x80 + slot);
  }

  /** Takes in a key's timers as they now are. */
  void update(Cell cell) {
    if (cell.content(slot) instanceof TimerContent timers && timers.size() > 0) {
      resident.update(cell, timers.earliest());
    } else {
      resident.remove(cell);
    }
  }

  void spill(Cell cell, SpillStore spill) {
    resident.remove(cell);
    byte[] row = rowOf(cell);
    spill.put(row, new byte[0]);
    if (lowerBound == null || Arrays.compareUnsigned(row, lowerBound) < 0) {
      lowerBound = row;
    }
  }

  void unspill(Cell cell, SpillStore spill) {
    if (timersOf(cell).size() == 0) {
      throw SpillDamage.of("a key has lost its timers", null);
    }
    spill.delete(rowOf(cell));
    update(cell);
  }

  /** A time that no timer is before. */
  long notBefore() {
    return Math.min(resident.firstTime(), lowerBound == null ? Long.MAX_VALUE : timeOf(lowerBound));
  }

  /**
   * The key with the first timer, if that is before a time.
   *
   * @param load brings a spilled key back, and says whether there is room for more
   */
  @Nullable Cell firstBefore(long time, @Nullable SpillStore spill, Predicate<byte[]> load) {
    while (lowerBound != null
        && timeOf(lowerBound) < time
        && mayPrecede(lowerBound, resident.first())) {
      List<byte[]> rows = new ArrayList<>();
      requireNonNull(spill)
          .scan(
              lowerBound,
              new byte[] {(byte) (table + 1)},
              row -> rows.add(row) && rows.size() <= KEYS_PER_FETCH);
      int loaded = 0;
      boolean hasRoom = true;
      while (hasRoom && loaded < Math.min(rows.size(), KEYS_PER_FETCH)) {
        byte[] row = rows.get(loaded++);
        hasRoom = load.test(SpillDamage.keyOf(row, PREFIX_BYTES));
      }
      lowerBound = loaded < rows.size() ? rows.get(loaded) : null;
    }
    return resident.firstTime() < time ? resident.first() : null;
  }

  private boolean mayPrecede(byte[] row, @Nullable Cell first) {
    return first == null || Arrays.compareUnsigned(row, rowOf(first)) <= 0;
  }

  private TimerContent timersOf(Cell cell) {
    return (TimerContent) requireNonNull(cell.content(slot));
  }

  private byte[] rowOf(Cell cell) {
    byte[] key = cell.key();
    return ByteBuffer.allocate(PREFIX_BYTES + key.length)
        .put(table)
        .putLong(timersOf(cell).earliest() ^ Long.MIN_VALUE)
        .put(key)
        .array();
  }

  private static long timeOf(byte[] row) {
    // A row that is cut short is refused when its turn comes.
    return ByteBuffer.wrap(row.length < PREFIX_BYTES ? Arrays.copyOf(row, PREFIX_BYTES) : row)
            .getLong(1)
        ^ Long.MIN_VALUE;
  }
}
