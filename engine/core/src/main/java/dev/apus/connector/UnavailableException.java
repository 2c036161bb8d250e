package dev.apus.connector;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a source, a sink or a step when a system that it needs is down. It may also be the
 * cause of what is thrown. The work is tried again with back-off for as long as that takes, and
 * {@link dev.apus.JobStatus#outages} shows why it waits.
 */
public final class UnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
