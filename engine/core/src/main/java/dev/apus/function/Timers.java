package dev.apus.function;

import dev.apus.time.TimeDomain;
import java.time.Duration;
import java.time.Instant;

/**
 * The current key's timers: a set of times for each kind of time. A {@code long} is in epoch
 * milliseconds, and an {@link Instant} is cut to those.
 */
public interface Timers {
  /**
   * An event-time timer at this time fires at the end of the input, which need not have event time.
   */
  long END_OF_INPUT = Long.MAX_VALUE;

  /**
   * An event-time timer fires once the watermark is beyond it, and at the end of the input. One in
   * processing time fires when the clock reaches it, and is dropped at the end of the input.
   */
  void set(TimeDomain domain, long time);

  default void set(TimeDomain domain, Instant time) {
    set(domain, time.toEpochMilli());
  }

  /**
   * Sets one for a while after {@link Context#time}, and returns its time, by which it can be
   * cancelled.
   */
  default Instant setAfter(TimeDomain domain, Duration delay) {
    throw new UnsupportedOperationException("setAfter");
  }

  void cancel(TimeDomain domain, long time);

  default void cancel(TimeDomain domain, Instant time) {
    cancel(domain, time.toEpochMilli());
  }
}
