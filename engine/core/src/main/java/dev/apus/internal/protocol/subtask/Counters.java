package dev.apus.internal.protocol.subtask;

import dev.apus.internal.execution.commit.Counts;
import java.util.HashMap;
import java.util.Map;

/** A subtask's {@link Counts} while they are being kept. */
final class Counters {
  private final Map<String, Long> sums = new HashMap<>();
  private long largestDelay;

  void add(String name, long count) {
    sums.merge(name, count, Long::sum);
  }

  long of(String name) {
    return sums.getOrDefault(name, 0L);
  }

  void noteDelay(long millis) {
    largestDelay = Math.max(largestDelay, millis);
  }

  void restore(Counts counts) {
    sums.clear();
    sums.putAll(counts.sums());
    largestDelay = counts.largestDelay();
  }

  Counts counts() {
    return new Counts(Map.copyOf(sums), largestDelay);
  }
}
