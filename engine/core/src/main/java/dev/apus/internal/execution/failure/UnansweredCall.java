package dev.apus.internal.execution.failure;

import java.time.Duration;

/** A time-out that may be due to a record or to a service, and so is waited for only so long. */
public final class UnansweredCall extends RuntimeException {
  public static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final long serialVersionUID = 1L;

  /** Takes the record, or whatever else the call was for, in words. */
  public UnansweredCall(String subject, Throwable timeOut) {
    super(
        ("the call for %s is not answered in time (%s). That may be due to the record or to the service, so the job stops if it lasts"
                + " %d minutes. For a record, have the call end without a time-out; for a service, with an UnavailableException")
            .formatted(subject, timeOut, PATIENCE.toMinutes()),
        timeOut);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // Users read it, and the class is nothing to them.
  public String toString() {
    return String.valueOf(getMessage());
  }
}
