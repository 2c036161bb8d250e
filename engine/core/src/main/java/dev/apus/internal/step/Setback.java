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
    if (cause instanceof UnavailableException) {
      return new UnavailableException(what + ": " + cause.getMessage(), cause);
    }
    return cause instanceof ApusException fatal ? fatal : new Setback(what + ": " + cause, cause);
  }
}
