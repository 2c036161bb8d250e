package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.workload.SplitMix;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A hash of a row's fields so far, which costs as little on Flink's types as on Java's. */
record Checksum(long state) {
  static final Checksum EMPTY = new Checksum(0);
  static final long NULL = -1;

  /** Odd, so that a change to any one field changes the hash. */
  private static final long MULTIPLIER = 0xD1342543DE82EF95L;

  Checksum and(long number) {
    return new Checksum(join(state, number));
  }

  Checksum and(Instant time) {
    return and(time.toEpochMilli());
  }

  Checksum and(BigDecimal number) {
    return and(number.hashCode());
  }

  Checksum and(@Nullable String text) {
    return and(text == null ? NULL : sampleOf(text));
  }

  long value() {
    return SplitMix.hash(state);
  }

  static long join(long state, long number) {
    return state * MULTIPLIER + number;
  }

  /**
   * A text counts by its length and four of its characters. A hash of them all would be free for a
   * pooled string, which remembers it, and a cost to Flink alone.
   */
  static long sampleOf(String text) {
    int length = text.length();
    return length < 2
        ? text.hashCode()
        : sampleOf(
            length,
            text.charAt(0),
            text.charAt(length / 3),
            text.charAt(length - 2),
            text.charAt(length - 1));
  }

  static long sampleOf(long length, long first, long atAThird, long nextToLast, long last) {
    return (length << 32) | (first << 24) | (atAThird << 16) | (nextToLast << 8) | last;
  }
}
