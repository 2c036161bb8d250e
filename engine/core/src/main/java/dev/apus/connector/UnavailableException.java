package dev.apus.connector;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a source or a sink when the system behind it is down. The subtask is started again with
 * back-off for as long as that takes, and {@link dev.apus.JobStatus#outages} shows why it waits.
 */
public final class UnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
