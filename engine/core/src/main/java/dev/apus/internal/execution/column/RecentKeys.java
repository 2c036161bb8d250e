package dev.apus.internal.execution.column;

import org.jspecify.annotations.Nullable;

/**
 * The encodings of some recent text keys. Where keys repeat, that spares each record the encoding
 * and an array of its own, which would be cold by the time its receiver compared it.
 */
final class RecentKeys {
  private static final int PLACES = 4096;
  private static final int LONGEST = 64;

  /** Where there are too many keys, looking for them is tried again after this many. */
  private static final int REST = 256 * PLACES;

  /** A key with its word, and its bytes if it is long. */
  record CachedKey(String key, long word, byte @Nullable [] longKey) {
    /** The hash codes are at hand, and spare comparing the characters of another key. */
    boolean isOf(String other) {
      return key.hashCode() == other.hashCode() && key.equals(other);
    }
  }

  /** Each key has two places, side by side. */
  private final @Nullable CachedKey[] entries = new CachedKey[PLACES];

  private int lookups;
  private int misses;
  private long restLeft;
  private boolean areFound;

  /** Whether it pays to look for the next keys here, going by how many were found lately. */
  boolean isWorthAsking(int keys) {
    if (lookups >= 4 * PLACES) {
      areFound = misses <= lookups / 2;
      restLeft = areFound ? 0 : REST;
      lookups = 0;
      misses = 0;
    }
    if (restLeft > 0) {
      restLeft -= keys;
      return false;
    }
    lookups += keys;
    return true;
  }

  /** Whether most keys have been found lately. */
  boolean areFound() {
    return areFound;
  }

  @Nullable CachedKey find(String key) {
    if (key.length() > LONGEST) {
      return null;
    }
    int place = placeOf(key);
    CachedKey first = entries[place];
    if (first == null || first.isOf(key)) {
      return first;
    }
    CachedKey second = entries[place + 1];
    return second != null && second.isOf(key) ? second : null;
  }

  /** Takes a key that was not found. */
  void add(CachedKey entry) {
    misses++;
    if (entry.key.length() <= LONGEST) {
      int place = placeOf(entry.key);
      entries[place + 1] = entries[place];
      entries[place] = entry;
    }
  }

  private static int placeOf(String key) {
    return ((key.hashCode() * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(PLACES - 1)) & ~1;
  }
}
