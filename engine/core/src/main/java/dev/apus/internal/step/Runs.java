package dev.apus.internal.step;

import dev.apus.sharding.Keys;
import java.util.Arrays;

/**
 * The records of one turn, sorted into one run for each key by counting. Runs are in the order of
 * their first records, and keep the order of their own. They are found through a table of the
 * turn's own, so a key's cell is looked up once a turn and not once a record.
 */
final class Runs {
  private static final int LEFT_OUT = -1;
  private static final int FIRST_TABLE_BITS = 12;

  /** After {@link #sort}, the records' indexes run by run. */
  int[] order = {};

  /** Pairs of a key's word and one more than its run; open addressing, at most a quarter full. */
  private long[] table = new long[2 << FIRST_TABLE_BITS];

  private int[] runOfRecord = {};

  /** For each run, its first record, and its place in the table. */
  private int[] firsts = {};

  private int[] places = {};

  /** The length of each run while they are collected, and then where it ends in the order. */
  private int[] ends = {};

  private int records;
  private int count;

  @SuppressWarnings("UnusedVariable")
  private long residue;

  int count() {
    return count;
  }

  int firstOf(int run) {
    return firsts[run];
  }

  /** Adds the next records, given their keys. Returns how many were left out for having none. */
  int add(long[] words, byte[][] longKeys, int end) {
    reserve(end);
    int leftOut = 0;
    while (records < end) {
      int blockEnd = Math.min(end, records + Prefetch.BLOCK);
      if (count > Prefetch.KEYS_IN_CACHE) {
        touchHomes(words, blockEnd);
      }
      leftOut += addBlock(words, longKeys, blockEnd);
    }
    return leftOut;
  }

  /** See {@link Prefetch}. */
  private void touchHomes(long[] words, int end) {
    long sum = 0;
    for (int index = records; index < end; index++) {
      sum += table[home(words[index], table.length)];
    }
    residue += sum;
  }

  private int addBlock(long[] words, byte[][] longKeys, int end) {
    int leftOut = 0;
    for (int index = records; index < end; index++) {
      long word = words[index];
      long[] entries = table;
      int place = home(word, entries.length);
      int run = (int) entries[place + 1] - 1;
      if (entries[place] != word || run < 0 || Keys.isLong(word)) {
        run = word == Keys.NULL ? LEFT_OUT : findOrBegin(word, longKeys, index);
      }
      runOfRecord[index] = run;
      if (run == LEFT_OUT) {
        leftOut++;
      } else {
        ends[run]++;
      }
    }
    records = end;
    return leftOut;
  }

  void sort() {
    int start = 0;
    for (int run = 0; run < count; run++) {
      int length = ends[run];
      ends[run] = start;
      start += length;
    }
    for (int index = 0; index < records; index++) {
      int run = runOfRecord[index];
      if (run != LEFT_OUT) {
        order[ends[run]++] = index;
      }
    }
  }

  /** Where a run begins in the order; for the run after the last, where that ends. */
  int startOf(int run) {
    return run == 0 ? 0 : ends[run - 1];
  }

  void clear() {
    for (int run = 0; run < count; run++) {
      table[places[run] + 1] = 0;
    }
    Arrays.fill(ends, 0, count, 0);
    records = 0;
    count = 0;
  }

  private int findOrBegin(long word, byte[][] longKeys, int index) {
    int place = home(word, table.length);
    for (; table[place + 1] != 0; place = (place + 2) & (table.length - 1)) {
      int run = (int) table[place + 1] - 1;
      if (table[place] == word
          && (!Keys.isLong(word) || Arrays.equals(longKeys[firsts[run]], longKeys[index]))) {
        return run;
      }
    }
    firsts[count] = index;
    enter(count++, word, place);
    if (count > table.length / 8) {
      growTable();
    }
    return count - 1;
  }

  private void growTable() {
    long[] old = table;
    table = new long[2 * old.length];
    for (int run = 0; run < count; run++) {
      long word = old[places[run]];
      int place = home(word, table.length);
      while (table[place + 1] != 0) {
        place = (place + 2) & (table.length - 1);
      }
      enter(run, word, place);
    }
  }

  private void enter(int run, long word, int place) {
    table[place] = word;
    table[place + 1] = run + 1L;
    places[run] = place;
  }

  /** Fibonacci hashing, after folding the word, since a short key is all in its top bytes. */
  private static int home(long word, int tableLength) {
    return (int) (((word ^ word >>> 32) * 0x9E3779B97F4A7C15L) >>> 38) & (tableLength - 2);
  }

  private void reserve(int size) {
    if (runOfRecord.length < size) {
      int capacity = size + size / 2;
      runOfRecord = Arrays.copyOf(runOfRecord, capacity);
      firsts = Arrays.copyOf(firsts, capacity);
      places = Arrays.copyOf(places, capacity);
      ends = Arrays.copyOf(ends, capacity);
      order = new int[capacity];
    }
  }
}
