package dev.apus.time;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.DurationLimits;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * How a source's records get their event time, and how far out of order they may be. Each
 * partition's watermark is its latest time less the greatest delay; a record before that is late.
 */
public final class Watermarks<T> {
  private static final Duration ANY_DELAY = Duration.ofMillis(Long.MAX_VALUE);

  private final ToLongFunction<? super T> time;
  private final Duration maxDelay;
  private @Nullable Duration idleTimeout;
  private @Nullable Duration quietPeriod;
  private @Nullable Duration futureLimit;
  private @Nullable Duration trustLimit;
  private @Nullable Duration maxDrift;

  private Watermarks(ToLongFunction<? super T> time, Duration maxDelay) {
    this.time = time;
    this.maxDelay = maxDelay;
  }

  /** Takes each record's time from a function, and lets records be so far out of order. */
  public static <T> Watermarks<T> of(Function<? super T, Instant> time, Duration maxDelay) {
    return ofMillis(record -> time.apply(record).toEpochMilli(), maxDelay);
  }

  /** For times that are epoch milliseconds. */
  public static <T> Watermarks<T> ofMillis(ToLongFunction<? super T> time, Duration maxDelay) {
    return new Watermarks<>(time, notNegative("The greatest delay", maxDelay));
  }

  /**
   * For input that ends, and may be in any order. No record is late, since the watermark stands
   * still until the end: only then do windows close and timers fire.
   */
  public static <T> Watermarks<T> inAnyOrder(Function<? super T, Instant> time) {
    return new Watermarks<>(record -> time.apply(record).toEpochMilli(), ANY_DELAY);
  }

  /** A partition with nothing new for this long stops holding the watermark back. */
  public Watermarks<T> idleAfter(Duration timeout) {
    Watermarks<T> changed = copy();
    changed.idleTimeout = notNegative("The idle time-out", timeout);
    return changed;
  }

  /**
   * Once none of a subtask's partitions has had anything new for this long, their times move on
   * with the clock.
   */
  public Watermarks<T> advancingAfter(Duration quiet) {
    Watermarks<T> changed = copy();
    changed.quietPeriod = notNegative("The quiet period", quiet);
    return changed;
  }

  /**
   * A record that is further ahead of the clock is processed, but does not move the watermark,
   * since it would make all others late. The default is a day, and in the testkit no limit.
   */
  public Watermarks<T> trustingUpTo(Duration ahead) {
    Watermarks<T> changed = copy();
    changed.trustLimit = notNegative("The limit on trusted times", ahead);
    return changed;
  }

  /** Rejects a record that is further ahead of the clock. */
  public Watermarks<T> rejectingBeyond(Duration ahead) {
    Watermarks<T> changed = copy();
    changed.futureLimit = notNegative("The limit on future times", ahead);
    return changed;
  }

  /** Pauses a partition that is this far ahead of the source's slowest, to bound waiting state. */
  public Watermarks<T> alignedWithin(Duration drift) {
    Watermarks<T> changed = copy();
    changed.maxDrift = notNegative("The greatest drift", drift);
    return changed;
  }

  public long timeOf(T record) {
    return time.applyAsLong(record);
  }

  public Duration maxDelay() {
    return maxDelay;
  }

  /** Whether this is for records {@link #inAnyOrder}. */
  public boolean waitsForEnd() {
    return maxDelay.equals(ANY_DELAY);
  }

  public Optional<Duration> trustLimit() {
    return Optional.ofNullable(trustLimit);
  }

  public Optional<Duration> idleTimeout() {
    return Optional.ofNullable(idleTimeout);
  }

  public Optional<Duration> quietPeriod() {
    return Optional.ofNullable(quietPeriod);
  }

  public Optional<Duration> futureLimit() {
    return Optional.ofNullable(futureLimit);
  }

  public Optional<Duration> maxDrift() {
    return Optional.ofNullable(maxDrift);
  }

  private Watermarks<T> copy() {
    Watermarks<T> copy = new Watermarks<>(time, maxDelay);
    copy.idleTimeout = idleTimeout;
    copy.quietPeriod = quietPeriod;
    copy.futureLimit = futureLimit;
    copy.trustLimit = trustLimit;
    copy.maxDrift = maxDrift;
    return copy;
  }

  private static Duration notNegative(String what, Duration duration) {
    if (duration.isNegative()) {
      throw new ApusException(what + " is " + duration + ". Give zero or more.");
    }
    return DurationLimits.capped(duration);
  }
}
