package dev.apus.internal.execution.store;

/**
 * A Bloom filter of the keys that were ever spilled, so that a new key costs no look at the disk.
 * Its size is fixed: when it fills up, it only saves less.
 */
final class SpilledKeys {
  private static final int SHARE_OF_BUDGET = 32;
  private static final int MOST_WORDS = 1 << 24;

  private final long[] words;

  SpilledKeys(long memoryBytes) {
    long wanted = memoryBytes / SHARE_OF_BUDGET / Long.BYTES;
    words = new long[Integer.highestOneBit((int) Math.max(1, Math.min(MOST_WORDS, wanted)))];
  }

  void add(long hash) {
    words[wordOf(hash)] |= bitsOf(hash);
  }

  boolean mayHold(long hash) {
    return (~words[wordOf(hash)] & bitsOf(hash)) == 0;
  }

  private int wordOf(long hash) {
    return (int) hash & (words.length - 1);
  }

  /** Three bits of one word, which is one cache miss. A shift takes six bits of its distance. */
  private static long bitsOf(long hash) {
    return 1L << (hash >>> 24) | 1L << (hash >>> 30) | 1L << (hash >>> 36);
  }
}
