package dev.apus.internal.step;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;

/** A failure of something outside the engine, which starting the subtask again may cure. */
public final class Setback extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Setback(String message) {
    super(message);
  }

  private Setback(String message, Exception cause) {
    super(message, cause);
  }

  /** An {@link ApusException} is final, and is passed on as it is. */
  public static RuntimeException of(String what, Exception cause) {
    if (Blame.of(cause) == Blame.OUTAGE) {
      return outage(what, cause);
    }
    return cause instanceof ApusException fatal ? fatal : new Setback(what + ": " + cause, cause);
  }

  /** For a function that is not tried again: unless it met an outage, the job fails. */
  public static RuntimeException outageOrFailure(String what, Exception cause, String advice) {
    return Blame.of(cause) == Blame.OUTAGE
        ? outage(what, cause)
        : new ApusException(what + ": " + cause + ". " + advice, cause);
  }

  static UnavailableException outage(String what, Throwable cause) {
    return new UnavailableException(
        what + ": " + (cause instanceof UnavailableException ? cause.getMessage() : cause), cause);
  }
}
