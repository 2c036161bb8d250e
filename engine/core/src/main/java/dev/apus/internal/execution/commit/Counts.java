package dev.apus.internal.execution.commit;

import java.util.HashMap;
import java.util.Map;

/**
 * The figures of one subtask or of many.
 *
 * @param largestDelay in milliseconds
 */
public record Counts(Map<String, Long> sums, long largestDelay) {
  public static final Counts NONE = new Counts(Map.of(), 0);
  public static final String READ = "#read";

  public static String committedBy(String sink) {
    return sink + "#committed";
  }

  public static String emittedBy(String step, String output) {
    return step + "/" + output;
  }

  public Counts plus(Counts other) {
    Map<String, Long> all = new HashMap<>(sums);
    other.sums.forEach((name, count) -> all.merge(name, count, Long::sum));
    return new Counts(all, Math.max(largestDelay, other.largestDelay));
  }

  public long of(String name) {
    return sums.getOrDefault(name, 0L);
  }
}
