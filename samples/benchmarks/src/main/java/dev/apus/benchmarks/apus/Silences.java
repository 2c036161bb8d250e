package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.Generator;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** The longest that any subtask of a sink has published nothing. It is thread-safe. */
final class Silences {
  private final long[] publishedAt = new long[Generator.PARTITIONS];
  private final long[] epochs = new long[Generator.PARTITIONS];
  private long longestNanos;

  synchronized void published(int subtask) {
    long now = System.nanoTime();
    longestNanos = Math.max(longestNanos, now - publishedAt[subtask]);
    publishedAt[subtask] = now;
    epochs[subtask]++;
  }

  /** Holds once every subtask has published so many more epochs. */
  synchronized BooleanSupplier afterEpochs(int count) {
    long[] before = epochs.clone();
    return () -> {
      synchronized (this) {
        return IntStream.range(0, epochs.length).allMatch(i -> epochs[i] >= before[i] + count);
      }
    };
  }

  /** The longest since the last call. */
  synchronized Duration takeLongest() {
    Duration longest = Duration.ofNanos(longestNanos);
    longestNanos = 0;
    return longest;
  }
}
