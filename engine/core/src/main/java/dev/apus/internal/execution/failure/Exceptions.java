package dev.apus.internal.execution.failure;

import static java.util.Objects.requireNonNullElse;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.internal.contracts.util.FailureKind;
import java.util.concurrent.CompletionException;

/** Sorts what users' code throws. */
public final class Exceptions {
  private Exceptions() {}

  public static FailureKind kindOf(Throwable thrown) {
    return FailureKind.of(thrown, UnavailableException.class);
  }

  /** Whether a failure stops the job at once, with no further try and no dead letter. */
  public static boolean isFatal(Throwable cause) {
    return cause instanceof Error
        || cause instanceof ApusException
        || kindOf(cause) == FailureKind.REFUSAL;
  }

  /** A stage's failure, without the wrapper that dependent stages put round it. */
  public static Throwable causeOf(Throwable failure) {
    return failure instanceof CompletionException
        ? requireNonNullElse(failure.getCause(), failure)
        : failure;
  }
}
