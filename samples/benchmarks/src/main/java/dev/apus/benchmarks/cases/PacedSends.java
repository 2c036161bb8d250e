package dev.apus.benchmarks.cases;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** Ten thousand sends a second, each of which is due at a time that follows from its number. */
public record PacedSends(long beganNanos) {
  public static final long NANOS_APART = 100_000;

  public long dueNanos(int number) {
    return beganNanos + number * NANOS_APART;
  }

  /** Makes each send when it is due, and returns once all are acknowledged. */
  public void run(int count, IntFunction<CompletableFuture<Void>> send) {
    List<CompletableFuture<Void>> sent = new ArrayList<>(count);
    for (int number = 0; number < count; number++) {
      long due = dueNanos(number);
      while (System.nanoTime() - due < 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      sent.add(send.apply(number));
    }
    sent.forEach(CompletableFuture::join);
  }
}
