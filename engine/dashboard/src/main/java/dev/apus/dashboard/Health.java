package dev.apus.dashboard;

import dev.apus.Job;
import dev.apus.JobStatus;
import java.time.Duration;
import java.util.Locale;

/** How a job is doing, in a word. The words are a public contract. */
enum Health {
  STARTING,
  RUNNING,
  /** For another system, which a restart of this process would not bring back. */
  WAITING,
  /** A step does not return from the application's code. */
  STALLED,
  /** The coordinator has not been heard for a while, as when its journal is out of reach. */
  STALE,
  FINISHED,
  /** Drained, or handed over to other nodes. */
  STOPPED,
  FAILED;

  private static final Duration STALE_AFTER = Duration.ofSeconds(10);

  static Health whileRunning(JobStatus status, Duration silence) {
    if (silence.compareTo(STALE_AFTER) > 0) {
      return STALE;
    }
    if (!status.stalls().isEmpty()) {
      return STALLED;
    }
    return status.outages().isEmpty() ? RUNNING : WAITING;
  }

  static Health after(Job.Outcome outcome) {
    return outcome == Job.Outcome.FINISHED ? FINISHED : STOPPED;
  }

  boolean isWell() {
    return this != STARTING && this != STALE && this != FAILED;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
