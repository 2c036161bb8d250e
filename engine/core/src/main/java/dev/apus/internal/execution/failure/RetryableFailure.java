package dev.apus.internal.execution.failure;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.internal.contracts.util.FailureKind;

/** A failure of something outside the engine, which starting the subtask again may cure. */
public final class RetryableFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public RetryableFailure(String message) {
    super(message);
  }

  private RetryableFailure(String message, Exception cause) {
    super(message, cause);
  }

  /** An {@link ApusException} is final, and is passed on as it is. */
  public static RuntimeException of(String what, Exception cause) {
    if (Exceptions.kindOf(cause) == FailureKind.OUTAGE) {
      return outage(what, cause);
    }
    return cause instanceof ApusException fatal
        ? fatal
        : new RetryableFailure(what + ": " + cause, cause);
  }

  /** For a function that is not tried again: unless it met an outage, the job fails. */
  public static RuntimeException outageOrFailure(String what, Exception cause, String advice) {
    return Exceptions.kindOf(cause) == FailureKind.OUTAGE
        ? outage(what, cause)
        : new ApusException(what + ": " + cause + ". " + advice, cause);
  }

  static UnavailableException outage(String what, Throwable cause) {
    return new UnavailableException(
        what + ": " + (cause instanceof UnavailableException ? cause.getMessage() : cause), cause);
  }
}
