package dev.apus.function;

import dev.apus.time.TimeDomain;

/** The current key's timers: a set of times, in epoch milliseconds, for each kind of time. */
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

  void cancel(TimeDomain domain, long time);
}
