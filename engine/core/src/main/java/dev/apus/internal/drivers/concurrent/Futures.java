package dev.apus.internal.drivers.concurrent;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.internal.execution.failure.Exceptions;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** How threads wait for the engine, and how its futures reach users. */
public final class Futures {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private Futures() {}

  /** Waits, and throws a failure as an exception of the calling thread. */
  public static <T> T await(CompletableFuture<T> future) {
    try {
      return awaitInterruptibly(future);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ApusException("The thread was interrupted while it waited for the job.", e);
    }
  }

  /** As {@link #await}, for a caller to whom an interrupt is no failure. */
  public static <T> T awaitInterruptibly(CompletableFuture<T> future) throws InterruptedException {
    try {
      return future.get();
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw cause instanceof ApusException known
          ? new ApusException(String.valueOf(known.getMessage()), known.getCause())
          : new ApusException(cause.toString(), cause);
    }
  }

  /** Waits through interrupts, and throws an unchecked failure as it is. */
  public static <T> T join(CompletionStage<T> stage) {
    try {
      return stage.toCompletableFuture().join();
    } catch (CompletionException e) {
      throw Exceptions.causeOf(e) instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Withdraws work once its result has ended in any way, as by being cancelled or timing out. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback only tidies up.
  public static void cancelAfter(CompletableFuture<?> result, CompletableFuture<?> work) {
    result.whenComplete((value, failure) -> work.cancel(false));
  }

  /** Whether a future ends, well or badly, within a time. It waits through interrupts. */
  public static boolean endsWithin(CompletableFuture<?> future, Duration patience) {
    long start = System.nanoTime();
    long nanos = TimeUnit.NANOSECONDS.convert(patience);
    CompletableFuture<?> end = future.handle((result, failure) -> true);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          end.get(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
          return true;
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException | TimeoutException e) {
          return future.isDone();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Does something that an earlier interrupt must not cut short, and then puts that back. */
  public static void despiteInterrupt(Runnable action) {
    boolean interrupted = Thread.interrupted();
    try {
      action.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Polls until something holds. The end of patience or an interrupt gives false. */
  public static boolean holdsWithin(BooleanSupplier condition, Duration patience) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > patience.toNanos()
          || Thread.currentThread().isInterrupted()) {
        return false;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return true;
  }

  /** A copy that users cannot complete the original with, and whose callbacks run elsewhere. */
  public static <T> CompletableFuture<T> handOver(CompletableFuture<T> future, Executor callbacks) {
    return future.isDone()
        ? future.copy()
        : future.whenCompleteAsync((result, failure) -> {}, callbacks);
  }
}
