package dev.apus.internal.execution.commit;

import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The figures of one subtask or of many.
 *
 * @param largestDelay in milliseconds
 */
public record Counts(Map<String, Long> sums, long largestDelay) {
  public static final Counts NONE = new Counts(Map.of(), 0);
  public static final String READ = "#read";

  /** The number of the last edit that a subtask has made. It means nothing in a sum. */
  public static final String LAST_EDIT = "#edit";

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

  /** For a new generation, whose steps may have other names. */
  public Counts inherited(UnaryOperator<String> newNameOfStep) {
    Map<String, Long> renamed = new HashMap<>();
    sums.forEach(
        (name, count) -> {
          String step = name.split("[#/]", 2)[0];
          renamed.merge(
              newNameOfStep.apply(step) + name.substring(step.length()), count, Long::sum);
        });
    renamed.remove(LAST_EDIT);
    return new Counts(renamed, largestDelay);
  }

  public long of(String name) {
    return sums.getOrDefault(name, 0L);
  }
}
