package dev.apus.metrics;

import dev.apus.JobStatus;
import dev.apus.StepStatus;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Makes a counter of one of a job's counts. A count covers the job's whole life, and falls back
 * after a failure. A monitoring system would take the one for a burst at each start, and the other
 * for a reset.
 */
final class MonotonicCounter {
  private final Supplier<JobStatus> statuses;
  private final ToLongFunction<JobStatus> count;
  private final Function<JobStatus, List<StepStatus>> countedBy;
  private boolean hasBase;
  private long base;
  private long last;
  private long highest;

  /**
   * Follows a count.
   *
   * @param countedBy the steps whose subtasks add to it
   */
  MonotonicCounter(
      Supplier<JobStatus> statuses,
      ToLongFunction<JobStatus> count,
      Function<JobStatus, List<StepStatus>> countedBy) {
    this.statuses = statuses;
    this.count = count;
    this.countedBy = countedBy;
  }

  /** Work that is done again after a failure is not counted twice: the counter waits for it. */
  synchronized long count() {
    JobStatus status = statuses.get();
    long now = count.applyAsLong(status);
    List<StepStatus> steps = countedBy.apply(status);
    boolean isWhole = steps.stream().allMatch(step -> hasBegun(step, status));
    if (!hasBase) {
      // A continued job looks new until its sources have reported.
      boolean isPastKnown =
          status.read() > 0 || status.steps().stream().allMatch(step -> hasBegun(step, status));
      boolean isFirstRun = isPastKnown && status.read() == status.readSinceStart();
      hasBase = isFirstRun || (isPastKnown && isWhole);
      base = isFirstRun ? 0 : now;
    }
    if (isWhole) {
      if (now < last && steps.stream().anyMatch(step -> countsAnew(step, status))) {
        base -= last - now;
      }
      last = now;
    }
    highest = Math.max(highest, now - base);
    return highest;
  }

  synchronized boolean hasBase() {
    return hasBase;
  }

  private static boolean hasBegun(StepStatus step, JobStatus status) {
    return status.placement().getOrDefault(step.runsIn(), Map.of()).size() >= step.parallelism();
  }

  /** Subtasks without a ledger lose their counts for good, so there is nothing to wait for. */
  private static boolean countsAnew(StepStatus step, JobStatus status) {
    return status.steps().stream()
        .anyMatch(
            host ->
                host.name().equals(step.runsIn())
                    && host.kind() == StepStatus.Kind.SWIFT_MAP
                    && host.commits() == 0);
  }
}
