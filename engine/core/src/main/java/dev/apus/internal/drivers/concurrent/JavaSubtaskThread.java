package dev.apus.internal.drivers.concurrent;

import dev.apus.internal.execution.failure.SubtaskThread;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What a {@link SubtaskThread} does with the JVM's own thread, under any driver. */
public interface JavaSubtaskThread extends SubtaskThread {
  @Override
  default void afterCall() {
    returns().increment();
    if (Thread.interrupted() && isInterruptedByEngine()) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  default boolean isInterrupted() {
    return Thread.currentThread().isInterrupted();
  }

  @Override
  default boolean clearInterrupt() {
    return Thread.interrupted();
  }

  @Override
  default long nanoTime() {
    return System.nanoTime();
  }

  @Override
  default <T> Completions<T> newCompletions() {
    BlockingQueue<T> queue = new LinkedBlockingQueue<>();
    return new Completions<>() {
      @Override
      public void add(T result) {
        queue.add(result);
      }

      @Override
      public @Nullable T poll(long nanos) throws InterruptedException {
        return queue.poll(nanos, TimeUnit.NANOSECONDS);
      }
    };
  }

  /** Returns when the wall clock shows another millisecond. */
  static void awaitNextMillisecond() {
    long start = System.currentTimeMillis();
    while (System.currentTimeMillis() == start) {
      LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(200));
    }
  }
}
