package dev.apus.benchmarks.cases;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Ten thousand sends a second, each of which is due at a time that follows from its number. */
public record PacedSends(long beganNanos) {
  public static final long NANOS_APART = 100_000;

  public long dueNanos(int number) {
    return beganNanos + number * NANOS_APART;
  }

  /** Makes each send when it is due, and returns once all are acknowledged. */
  public void run(int count, IntFunction<CompletableFuture<Void>> send) {
    run(0, number -> number < count, send);
  }

  /** Goes on from a number while a condition holds, and returns the first that it did not send. */
  int run(int first, IntPredicate goesOn, IntFunction<CompletableFuture<Void>> send) {
    Deque<CompletableFuture<Void>> open = new ArrayDeque<>();
    int number = first;
    for (; goesOn.test(number); number++) {
      long due = dueNanos(number);
      while (System.nanoTime() - due < 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      open.add(send.apply(number));
      while (!open.isEmpty() && open.element().isDone()) {
        open.remove().join();
      }
    }
    open.forEach(CompletableFuture::join);
    return number;
  }
}
