package dev.apus.internal.node;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** How the engine's futures reach users. */
final class Futures {
  private Futures() {}

  /** Waits, and throws a failure as an exception of the calling thread. */
  static <T> T await(CompletableFuture<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw cause instanceof ApusException known
          ? new ApusException(String.valueOf(known.getMessage()), known.getCause())
          : new ApusException(cause.toString(), cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ApusException("The thread was interrupted while it waited for the job.", e);
    }
  }

  /** Whether a future ends, well or badly, within a time. An interrupt ends the wait. */
  static boolean endsWithin(CompletableFuture<?> future, Duration patience) {
    try {
      future.handle((result, failure) -> true).get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      return future.isDone();
    }
    return future.isDone();
  }

  /** A copy that users cannot complete the original with, and whose callbacks run elsewhere. */
  static <T> CompletableFuture<T> handOver(CompletableFuture<T> future, Executor callbacks) {
    return future.isDone()
        ? future.copy()
        : future.whenCompleteAsync((result, failure) -> {}, callbacks);
  }
}
