package dev.apus.benchmarks.workload;

/** The count, sum and minimum of one key's values. */
public record Stats(long count, double sum, double min) {
  public static final Stats EMPTY = new Stats(0, 0, Double.POSITIVE_INFINITY);

  public Stats plus(double value) {
    return new Stats(count + 1, sum + value, Math.min(min, value));
  }

  Stats later(Stats other) {
    return count > other.count ? this : other;
  }
}
