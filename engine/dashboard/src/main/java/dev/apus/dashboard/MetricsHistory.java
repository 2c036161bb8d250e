package dev.apus.dashboard;

import dev.apus.JobStatus;
import dev.apus.StepStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A job's figures over the last five minutes. */
final class MetricsHistory {
  static final Duration INTERVAL = Duration.ofSeconds(1);
  static final int CAPACITY = 300;

  /** A point for each step, in the order of {@link JobStatus#steps}. */
  record Sample(Instant time, List<StepSample> steps) {}

  /**
   * The latest samples.
   *
   * @param cursor asks for those that follow
   * @param isWhole whether they replace all that the asker has
   */
  record Increment(List<Sample> samples, String cursor, boolean isWhole) {}

  private record Rates(RateMeter records, RateMeter journalBytes) {}

  /**
   * Tells this history's cursors from those of other steps, of another job, or of an earlier
   * process.
   */
  private String cursorPrefix = UUID.randomUUID() + ".";

  private final Deque<Sample> samples = new ArrayDeque<>();
  private final Map<String, Rates> rates = new HashMap<>();
  private Instant lastReport = Instant.MIN;
  private List<String> steps = List.of();
  private int subtasksBegun;
  private long added;
  private boolean hasEnded;

  /** Figures that have been added before leave a gap, since they say nothing about the present. */
  synchronized void add(JobStatus status, Instant now) {
    follow(status);
    boolean isNews = !status.reportedAt().equals(lastReport);
    lastReport = status.reportedAt();
    // A subtask that begins brings the counts of its whole life, which would pass for a burst.
    int begun = status.placement().values().stream().mapToInt(Map::size).sum();
    if (begun != subtasksBegun) {
      subtasksBegun = begun;
      rates.clear();
    }
    append(
        now,
        status.steps().stream()
            .map(step -> isNews ? pointOf(step, now) : StepSample.UNKNOWN)
            .toList());
  }

  /** Adds the last sample, in which nothing flows any more. */
  synchronized void end(JobStatus status, Instant now) {
    follow(status);
    append(now, status.steps().stream().map(step -> StepSample.of(step, now, 0, 0)).toList());
    hasEnded = true;
  }

  /** Begins anew if an upgrade has brought other steps, since points are known by their places. */
  synchronized void follow(JobStatus status) {
    List<String> present = status.steps().stream().map(StepStatus::name).toList();
    if (!present.equals(steps)) {
      cursorPrefix = steps.isEmpty() ? cursorPrefix : UUID.randomUUID() + ".";
      steps = present;
      samples.clear();
      rates.clear();
    }
  }

  synchronized Increment after(String cursor) {
    String number = cursor.startsWith(cursorPrefix) ? cursor.substring(cursorPrefix.length()) : "";
    long missed = number.matches("\\d{1,18}") ? added - Long.parseLong(number) : -1;
    boolean isWhole = missed < 0 || missed > samples.size();
    return new Increment(
        samples.stream().skip(isWhole ? 0 : samples.size() - missed).toList(),
        cursorPrefix + added,
        isWhole);
  }

  private void append(Instant now, List<StepSample> points) {
    if (hasEnded) {
      return;
    }
    if (samples.size() == CAPACITY) {
      samples.removeFirst();
    }
    samples.addLast(new Sample(now, points));
    added++;
  }

  private StepSample pointOf(StepStatus step, Instant now) {
    Rates own =
        rates.computeIfAbsent(step.name(), name -> new Rates(new RateMeter(), new RateMeter()));
    return StepSample.of(
        step,
        now,
        own.records().perSecond(step.recordsIn(), lastReport),
        own.journalBytes().perSecond(step.journalBytes(), lastReport));
  }
}
