package dev.apus.dashboard;

import dev.apus.ApusException;
import dev.apus.Job;
import java.time.Instant;
import java.util.concurrent.CompletionException;

/**
 * How a job has ended on this node.
 *
 * @param outcome the name of a {@link Job.Outcome}, or {@code FAILED}
 * @param cause empty unless it has failed
 */
record Ending(Health health, String outcome, String cause, Instant time) {
  static Ending of(Job.Outcome outcome) {
    return new Ending(Health.after(outcome), outcome.name(), "", Instant.now());
  }

  static Ending by(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return by(failure.getCause());
    }
    String cause =
        failure instanceof ApusException
            ? String.valueOf(failure.getMessage())
            : failure.toString();
    return new Ending(Health.FAILED, Health.FAILED.name(), Excerpt.of(cause), Instant.now());
  }
}
