package dev.apus.internal.drivers.actor;

import dev.apus.internal.contracts.util.ClockSteps;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The wall clock, except that a jump counts only once it has held for a while. One that is soon
 * corrected would otherwise fire timers, expire state and erase history, all beyond recall.
 */
final class SteadyClock {
  static final long SETTLING_MILLIS = 30_000;

  private static final Logger LOG = LoggerFactory.getLogger(SteadyClock.class);

  /** A step forward of this much is no jump. */
  private static final long SLACK_MILLIS = 1000;

  private final LongSupplier wall;
  private final LongSupplier monotonic;

  /** This and the other offsets are from the monotonic clock to the wall clock. */
  private volatile long offset;

  private long offsetBeforeJump;
  private long doubtedOffset;
  private long doubtedSince;
  private volatile boolean isInDoubt;

  SteadyClock() {
    this(System::currentTimeMillis, () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
  }

  SteadyClock(LongSupplier wall, LongSupplier monotonic) {
    this.wall = wall;
    this.monotonic = monotonic;
    offset = wall.getAsLong() - monotonic.getAsLong();
    offsetBeforeJump = offset;
  }

  long now() {
    // In this order, a pause between the two readings never looks like a jump ahead.
    long time = wall.getAsLong();
    long elapsed = monotonic.getAsLong();
    long known = offset;
    long seen = time - elapsed;
    boolean isUsual = seen <= known && !ClockSteps.isSetBack(known, seen) && !isInDoubt;
    return elapsed + (isUsual ? known : adjust(seen, elapsed));
  }

  private synchronized long adjust(long seen, long elapsed) {
    if (seen <= offset + SLACK_MILLIS && !ClockSteps.isSetBack(offset, seen)) {
      isInDoubt = false;
      offset = Math.max(offset, seen);
    } else if (isNear(seen, offsetBeforeJump)) {
      follow(seen);
    } else if (!isInDoubt || !isNear(seen, doubtedOffset)) {
      isInDoubt = true;
      doubtedOffset = seen;
      doubtedSince = elapsed;
    } else if (elapsed - doubtedSince >= SETTLING_MILLIS) {
      offsetBeforeJump = offset;
      follow(seen);
    }
    return offset;
  }

  private void follow(long seen) {
    LOG.warn(
        "The system's clock has jumped by {}, and processing time follows it.",
        Duration.ofMillis(seen - offset));
    isInDoubt = false;
    offset = seen;
  }

  private static boolean isNear(long one, long other) {
    return Math.abs(one - other) <= SLACK_MILLIS;
  }
}
