package dev.apus.internal.job;

import dev.apus.ApusException;
import dev.apus.internal.step.Setback;
import dev.apus.persistence.JournalException;

/**
 * Why a subtask or a job stopped.
 *
 * @param fatal whether starting again is of no use
 */
public record Failure(String message, Throwable cause, boolean fatal) {
  public static Failure of(String who, Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    if (cause instanceof JournalException journal) {
      JournalException.Kind kind = journal.kind();
      return new Failure(
          message,
          cause,
          kind != JournalException.Kind.FENCED && kind != JournalException.Kind.UNAVAILABLE);
    }
    if (cause instanceof ApusException || cause instanceof Setback) {
      return new Failure(message, cause, cause instanceof ApusException);
    }
    String advice =
        cause instanceof OutOfMemoryError
            ? "Give the JVM more heap, and start the job again"
            : "Nothing that was committed is lost";
    return new Failure("The " + who + " failed with " + cause + ". " + advice + ".", cause, true);
  }

  public ApusException toException() {
    return new ApusException(
        message,
        cause instanceof ApusException && cause.getCause() != null ? cause.getCause() : cause);
  }
}
