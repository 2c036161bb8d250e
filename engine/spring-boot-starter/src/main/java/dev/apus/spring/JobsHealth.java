package dev.apus.spring;

import static java.util.Objects.requireNonNullElse;

import dev.apus.Job;
import dev.apus.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;

/**
 * The health of all jobs, in the dashboard's words.
 *
 * @param status one of Actuator's codes
 * @param details by the jobs' names
 */
record JobsHealth(String status, Map<String, Object> details) {
  private static final Duration STALE_AFTER = Duration.ofSeconds(10);

  static JobsHealth of(List<ManagedJob> jobs) {
    Map<String, Object> details = new LinkedHashMap<>();
    Set<String> words = new HashSet<>();
    for (ManagedJob job : jobs) {
      Map<String, Object> own = new LinkedHashMap<>();
      String word = job.current().map(started -> describe(started, own)).orElse("closed");
      own.put("status", word);
      words.add(word);
      details.put(job.name(), own);
    }
    if (words.contains("failed") || words.contains("stale")) {
      return new JobsHealth("DOWN", details);
    }
    return new JobsHealth(words.contains("closed") ? "OUT_OF_SERVICE" : "UP", details);
  }

  /** Returns the word for a job, and adds the reasons for it. */
  private static String describe(ManagedJob.Started started, Map<String, Object> details) {
    if (started.end().isDone()) {
      try {
        return started.end().join() == Job.Outcome.FINISHED ? "finished" : "stopped";
      } catch (CompletionException e) {
        details.put("cause", String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()));
        return "failed";
      }
    }
    JobStatus status = started.job().status();
    addIfAny(details, "outages", status.outages());
    addIfAny(details, "stalls", status.stalls());
    addIfAny(details, "notices", status.notices());
    if (status.reportedAt().plus(STALE_AFTER).isBefore(Instant.now())) {
      details.put("reportedAt", status.reportedAt().toString());
      return "stale";
    } else if (!status.stalls().isEmpty()) {
      return "stalled";
    }
    return status.outages().isEmpty() ? "running" : "waiting";
  }

  private static void addIfAny(Map<String, Object> details, String name, List<String> reasons) {
    if (!reasons.isEmpty()) {
      details.put(name, reasons);
    }
  }
}
