package dev.apus.benchmarks.workload;

/** The two ends of a job, from which it is measured and checked. */
public interface Workload {
  Input input();

  /** The number of outputs that count so far. */
  long published();

  /**
   * Checks a job that has read the stopped input to its end.
   *
   * @throws IllegalStateException if it published anything but what a plain loop gives
   */
  void verify();
}
