package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.sharding.KeyWords;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The records of one turn, sorted into one run for each key by counting. Runs are in the order of
 * their first records, and keep the order of their own. They are found through a table of the
 * turn's own, so a key's cell is looked up once a turn and not once a record.
 */
final class KeyRuns {
  /** Takes the records that have no usable key. Real runs count from 1, and 0 is a free place. */
  private static final int LEFT_OUT = 0;

  private static final int LEAST_PLACES = 1 << 12;

  /** A fuller table would cost more in mispredicted branches than it saves in cache. */
  private static final int PLACES_PER_RUN = 4;

  /** The table of a turn with no more keys than this stays in the cache anyway. */
  private static final int KEYS_IN_CACHE = 1024;

  /** Runs by their keys, with open addressing. */
  private int[] table = new int[LEAST_PLACES];

  private int[] runOfRecord = {};

  /** The key of each run. */
  long[] words = new long[LEAST_PLACES];

  byte[] @Nullable [] longKeys = new byte[LEAST_PLACES][];

  /** The length of each run while they are collected, and then where it ends in the order. */
  private int[] ends = new int[LEAST_PLACES];

  private int records;
  private int count;

  private final Prefetch prefetch = new Prefetch();

  KeyRuns() {
    words[LEFT_OUT] = KeyWords.NULL;
  }

  int count() {
    return count;
  }

  /** Where a run ends in the order, and the next begins. */
  int endOf(int run) {
    return ends[run];
  }

  /** Adds the next records, given their keys. Returns whether any was left out for having none. */
  boolean add(long[] keys, byte @Nullable [][] longOnes, int size) {
    reserveRecords(size);
    int leftOutBefore = ends[LEFT_OUT];
    for (int from = 0; from < size; from += Prefetch.BLOCK) {
      int to = Math.min(size, from + Prefetch.BLOCK);
      reserve(count + to - from);
      if (count > KEYS_IN_CACHE) {
        touchHomes(keys, longOnes != null, from, to);
      }
      addBlock(keys, longOnes, from, to);
    }
    records += size;
    return ends[LEFT_OUT] > leftOutBefore;
  }

  /** Adds one record that has a usable key. */
  void add(long word, byte @Nullable [] longKey) {
    reserveRecords(1);
    reserve(count + 1);
    int run = findOrBegin(word, longKey);
    runOfRecord[records++] = run;
    ends[run]++;
  }

  /** Returns the place of each record among the runs. That is good until the next is added. */
  int[] sort() {
    int[] next = ends;
    int start = 0;
    for (int run = LEFT_OUT; run <= count; run++) {
      int length = next[run];
      next[run] = start;
      start += length;
    }
    int[] places = runOfRecord;
    for (int index = 0, end = records; index < end; index++) {
      places[index] = next[places[index]]++;
    }
    return places;
  }

  void clear() {
    if (table.length > LEAST_PLACES && table.length > 8 * PLACES_PER_RUN * count) {
      table = new int[table.length / 2];
    } else if (count > 0) {
      Arrays.fill(table, 0);
    }
    Arrays.fill(ends, 0, count + 1, 0);
    Arrays.fill(longKeys, 0, count + 1, null);
    records = 0;
    count = 0;
  }

  private void reserveRecords(int more) {
    if (runOfRecord.length < records + more) {
      runOfRecord = Arrays.copyOf(runOfRecord, (records + more) * 3 / 2);
    }
  }

  private void touchHomes(long[] keys, boolean someAreLong, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      int run = table[home(keys[i])];
      sum += words[run] + (someAreLong ? Prefetch.lastOf(longKeys[run]) : 0);
    }
    prefetch.keep(sum);
  }

  private void addBlock(long[] keys, byte @Nullable [][] longOnes, int from, int to) {
    for (int i = from; i < to; i++) {
      long word = keys[i];
      int run = table[home(word)];
      if (words[run] != word || KeyWords.isLong(word)) {
        run = findOrBegin(word, KeyWords.isLong(word) ? requireNonNull(longOnes)[i] : null);
      }
      runOfRecord[records + i] = run;
      ends[run]++;
    }
  }

  private int findOrBegin(long word, byte @Nullable [] longKey) {
    int place = home(word);
    for (int run = table[place]; run != 0; run = table[place]) {
      if (words[run] == word && (longKey == null || Arrays.equals(longKeys[run], longKey))) {
        return run;
      }
      place = (place + 1) & (table.length - 1);
    }
    if (word == KeyWords.NULL) {
      return LEFT_OUT;
    }
    table[place] = ++count;
    words[count] = word;
    if (longKey != null) {
      longKeys[count] = longKey;
    }
    return count;
  }

  private void reserve(int runs) {
    if (runs >= words.length) {
      words = Arrays.copyOf(words, 2 * runs);
      longKeys = Arrays.copyOf(longKeys, 2 * runs);
      ends = Arrays.copyOf(ends, 2 * runs);
    }
    if (runs * PLACES_PER_RUN > table.length) {
      table = new int[2 * table.length];
      for (int run = 1; run <= count; run++) {
        int place = home(words[run]);
        while (table[place] != 0) {
          place = (place + 1) & (table.length - 1);
        }
        table[place] = run;
      }
    }
  }

  /** Fibonacci hashing, after folding the word, since a short key is all in its top bytes. */
  private int home(long word) {
    return (int)
        (((word ^ word >>> 32) * 0x9E3779B97F4A7C15L)
            >>> Long.numberOfLeadingZeros(table.length - 1L));
  }
}
