package dev.apus;

import org.jspecify.annotations.Nullable;

/**
 * A failure that trying again will not cure. Its message names the cause and the fix, and is fit to
 * be shown without a stack trace.
 */
public class ApusException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ApusException(String message) {
    super(message);
  }

  public ApusException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
