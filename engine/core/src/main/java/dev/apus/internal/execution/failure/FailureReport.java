package dev.apus.internal.execution.failure;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.internal.persistence.failure.JournalException;

/** Why a subtask or a job stopped. */
public record FailureReport(String message, Throwable cause, Outlook outlook) {
  /** What starting again is good for. */
  public enum Outlook {
    FATAL,
    /** It is worth a few tries. */
    RETRYABLE,
    /** Another system is down, and is waited for. */
    OUTAGE,
    /** A call is not answered, which is waited for until that seems due to its record. */
    SILENCE;

    public boolean isWaitedFor() {
      return this == OUTAGE || this == SILENCE;
    }
  }

  public static FailureReport of(String who, Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    if (cause instanceof JournalException journal) {
      return switch (journal.kind()) {
        case FENCED, SPILL_LOST, UNAVAILABLE ->
            new FailureReport(message, cause, Outlook.RETRYABLE);
        case IN_USE, DAMAGED, DISK_FULL, REFUSED ->
            new FailureReport(message, cause, Outlook.FATAL);
      };
    }
    if (cause instanceof UnavailableException) {
      return new FailureReport(
          message,
          cause,
          cause.getCause() instanceof UnansweredCall ? Outlook.SILENCE : Outlook.OUTAGE);
    }
    if (cause instanceof ApusException || cause instanceof RetryableFailure) {
      return new FailureReport(
          message, cause, cause instanceof RetryableFailure ? Outlook.RETRYABLE : Outlook.FATAL);
    }
    String advice =
        cause instanceof OutOfMemoryError
            ? "Give the JVM more heap, and start the job again"
            : "Nothing that was committed is lost";
    return new FailureReport(
        "The " + who + " failed with " + cause + ". " + advice + ".", cause, Outlook.FATAL);
  }

  public boolean fatal() {
    return outlook == Outlook.FATAL;
  }

  /** This as it is on a journal in a database, which comes back as a local disk may not. */
  public FailureReport onSharedJournal() {
    Throwable root = cause instanceof RetryableFailure ? cause.getCause() : cause;
    return root instanceof JournalException journal
            && journal.kind() == JournalException.Kind.UNAVAILABLE
        ? new FailureReport(message, cause, Outlook.OUTAGE)
        : this;
  }

  public ApusException toException() {
    return new ApusException(
        message,
        cause instanceof ApusException && cause.getCause() != null ? cause.getCause() : cause);
  }
}
