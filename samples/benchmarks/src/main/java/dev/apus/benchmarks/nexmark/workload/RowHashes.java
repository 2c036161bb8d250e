package dev.apus.benchmarks.nexmark.workload;

import dev.apus.benchmarks.workload.SplitMix;

/** Hashes of a row's fields. */
final class RowHashes {
  /** Odd, so that a change to any one field changes the hash. */
  private static final long MULTIPLIER = 0xD1342543DE82EF95L;

  private RowHashes() {}

  static long of(long a, long b) {
    return SplitMix.hash(join(a, b));
  }

  static long of(long a, long b, long c) {
    return of(join(a, b), c);
  }

  static long of(long a, long b, long c, long d) {
    return of(join(a, b), c, d);
  }

  static long of(long a, long b, long c, long d, long e) {
    return of(join(a, b), c, d, e);
  }

  private static long join(long a, long b) {
    return a * MULTIPLIER + b;
  }
}
