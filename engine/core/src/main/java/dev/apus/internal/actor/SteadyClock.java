package dev.apus.internal.actor;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The wall clock, except that it keeps moving forward when that is set back. Deadlines are readings
 * of it, and would otherwise all be put off by as much.
 */
final class SteadyClock {
  private final AtomicLong offset = new AtomicLong(Long.MIN_VALUE);

  long now() {
    long wall = System.currentTimeMillis();
    long elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    long known = offset.get();
    return elapsed
        + (wall - elapsed > known ? offset.accumulateAndGet(wall - elapsed, Math::max) : known);
  }
}
