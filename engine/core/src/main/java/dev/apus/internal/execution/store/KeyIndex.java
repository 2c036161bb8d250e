package dev.apus.internal.execution.store;

import dev.apus.internal.execution.state.Cell;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of one key group, in an open-addressing table that follows their number. An entry
 * has the low half of its key's hash and its row's number, so only a row that matches is touched.
 */
final class KeyIndex {
  private static final int MIN_CAPACITY = 4;
  private static final long VACANT = 0;

  private final Pages pages;
  private long[] entries = new long[MIN_CAPACITY];
  private int size;

  KeyIndex(Pages pages) {
    this.pages = pages;
  }

  @Nullable Cell get(long hash, long word, byte @Nullable [] longKey) {
    for (int i = next((int) hash, (int) hash); i >= 0; i = next((int) hash, i + 1)) {
      Cell cell = cellOf(entries[i]);
      if (cell.hasKey(word, longKey)) {
        return cell;
      }
    }
    return null;
  }

  /** The entry at which a lookup begins. */
  long firstEntry(long hash) {
    return entries[(int) hash & (entries.length - 1)];
  }

  /** Whether an entry is all but sure to be a key's, or else is vacant. */
  static boolean settles(long entry, long hash) {
    return hashOf(entry) == (int) hash || entry == VACANT;
  }

  /** The first entry that {@link #settles} a key. No row is touched. */
  long guess(long hash) {
    int place = next((int) hash, (int) hash);
    return place < 0 ? VACANT : entries[place];
  }

  void add(long hash, Cell cell) {
    if (++size > entries.length / 2) {
      resize(2 * entries.length);
    }
    place(entryOf(hash, cell));
  }

  void remove(long hash, Cell cell) {
    int mask = entries.length - 1;
    int hole = next((int) hash, (int) hash);
    while (entries[hole] != entryOf(hash, cell)) {
      hole = next((int) hash, hole + 1);
    }
    entries[hole] = VACANT;
    // What follows may have been pushed past the hole, and would no longer be found.
    for (int i = (hole + 1) & mask; entries[i] != VACANT; i = (i + 1) & mask) {
      long displaced = entries[i];
      entries[i] = VACANT;
      place(displaced);
    }
    if (--size < entries.length / 8 && entries.length > MIN_CAPACITY) {
      resize(entries.length / 2);
    }
  }

  /** In no particular order. */
  List<Cell> cells() {
    List<Cell> all = new ArrayList<>(size);
    for (long entry : entries) {
      if (entry != VACANT) {
        all.add(cellOf(entry));
      }
    }
    return all;
  }

  /** The first place from one on that has a hash, or -1 if a vacant one comes before it. */
  private int next(int hash, int from) {
    long[] table = entries;
    int mask = table.length - 1;
    for (int i = from & mask; table[i] != VACANT; i = (i + 1) & mask) {
      if (hashOf(table[i]) == hash) {
        return i;
      }
    }
    return -1;
  }

  private void resize(int capacity) {
    long[] old = entries;
    entries = new long[capacity];
    for (long entry : old) {
      if (entry != VACANT) {
        place(entry);
      }
    }
  }

  private void place(long entry) {
    int mask = entries.length - 1;
    int i = hashOf(entry) & mask;
    while (entries[i] != VACANT) {
      i = (i + 1) & mask;
    }
    entries[i] = entry;
  }

  private Cell cellOf(long entry) {
    return pages.get(numberOf(entry));
  }

  /** That of its row, or -1 if it is vacant. */
  static int numberOf(long entry) {
    return (int) entry - 1;
  }

  private static long entryOf(long hash, Cell cell) {
    return hash << Integer.SIZE | (cell.number + 1);
  }

  private static int hashOf(long entry) {
    return (int) (entry >>> Integer.SIZE);
  }
}
