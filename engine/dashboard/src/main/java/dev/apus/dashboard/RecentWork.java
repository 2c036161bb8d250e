package dev.apus.dashboard;

import dev.apus.JobStatus;
import dev.apus.StepStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.ToLongFunction;

/** What a job's last few seconds show, which one moment's figures cannot. */
final class RecentWork {
  private static final int SAMPLES = 5;

  /** A few bad rows in a quiet job say nothing about the rest of its input. */
  private static final int FEWEST_TELLING_ROWS = 10;

  /** What has become of the input. */
  enum Flow {
    USUAL,
    NO_INPUT,
    ALL_REJECTED,
    ALL_LATE
  }

  private final Deque<JobStatus> samples = new ArrayDeque<>();

  synchronized void add(JobStatus status) {
    // A new build may bring other steps, and a restart may take counts back.
    JobStatus last = samples.peekLast();
    if (last != null && (!stepsOf(last).equals(stepsOf(status)) || last.read() > status.read())) {
      samples.clear();
    }
    if (samples.size() == SAMPLES) {
      samples.removeFirst();
    }
    samples.addLast(status);
  }

  synchronized List<String> slowSteps() {
    return samples.size() < SAMPLES ? List.of() : new Bottleneck(List.copyOf(samples)).steps();
  }

  synchronized Flow flow() {
    if (samples.size() < SAMPLES || riseOf(JobStatus::results) > 0) {
      return Flow.USUAL;
    }
    long read = riseOf(JobStatus::read);
    if (read < FEWEST_TELLING_ROWS) {
      return read == 0 && samples.getLast().progress().orElse(1) == 1 ? Flow.NO_INPUT : Flow.USUAL;
    }
    if (isNearlyAll(riseOf(JobStatus::rejected), read)) {
      return Flow.ALL_REJECTED;
    }
    return isNearlyAll(riseOf(JobStatus::late), read) ? Flow.ALL_LATE : Flow.USUAL;
  }

  private static List<String> stepsOf(JobStatus status) {
    return status.steps().stream().map(StepStatus::name).toList();
  }

  /** Steps report at slightly different moments, so their counts never quite agree. */
  private static boolean isNearlyAll(long part, long whole) {
    return part >= 0.9 * whole;
  }

  private long riseOf(ToLongFunction<JobStatus> count) {
    return count.applyAsLong(samples.getLast()) - count.applyAsLong(samples.getFirst());
  }
}
