package dev.apus.internal.drivers.node;

import dev.apus.internal.drivers.concurrent.Daemons;
import dev.apus.internal.drivers.concurrent.Futures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the heap is full and stays so. Actors and their threads then die of it one by one,
 * with no room to tell anyone. So this keeps some room back, and needs none to find out.
 */
final class HeapGuard {
  private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final int PROBE_BYTES = 128 << 10;
  private static final int FAILURES_IN_A_ROW = 2;

  /** By then the failed jobs have stopped, which is what the reserve was given up for. */
  private static final int PROBES_UNTIL_NEW_RESERVE = 120;

  /** The code that filled the heap may still be running, and take the first. */
  private static final int RESERVES = 2;

  private static final long LEAST_RESERVE_BYTES = 2 << 20;

  /** G1 gives out heap by the region, of which there are about twice as many as this. */
  private static final int RESERVES_PER_HEAP = 1024;

  private final Consumer<OutOfMemoryError> whenFull;
  private final Thread thread;
  private volatile boolean isStopped;

  private final Deque<byte[]> reserves = new ArrayDeque<>(RESERVES);

  @SuppressWarnings("UnusedVariable")
  private volatile byte @Nullable [] probe;

  HeapGuard(Consumer<OutOfMemoryError> whenFull) {
    this.whenFull = whenFull;
    thread = Daemons.named("apus-heap-guard").newThread(this::watch);
    thread.start();
  }

  void stop() {
    isStopped = true;
    LockSupport.unpark(thread);
    Futures.holdsWithin(() -> !thread.isAlive(), Duration.ofNanos(PERIOD_NANOS));
  }

  private void watch() {
    long heap = Runtime.getRuntime().maxMemory();
    int reserveBytes =
        (int) Math.max(LEAST_RESERVE_BYTES, Math.min(1 << 26, heap / RESERVES_PER_HEAP));
    int untilReserve = 0;
    for (int failures = 0; !isStopped; LockSupport.parkNanos(PERIOD_NANOS)) {
      try {
        probe = new byte[PROBE_BYTES];
        untilReserve = Math.max(0, untilReserve - 1);
        while (untilReserve == 0 && reserves.size() < RESERVES) {
          reserves.add(new byte[reserveBytes]);
        }
        failures = 0;
      } catch (OutOfMemoryError full) {
        if (++failures >= FAILURES_IN_A_ROW) {
          reserves.poll();
          untilReserve = PROBES_UNTIL_NEW_RESERVE;
          report(full);
        }
      }
    }
  }

  private void report(OutOfMemoryError full) {
    try {
      whenFull.accept(full);
    } catch (OutOfMemoryError | LinkageError again) {
      // A class whose set-up found no room stays unusable. The next probe that fails is reported.
    }
  }
}
