package dev.apus.state;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.DurationLimits;
import dev.apus.time.TimeDomain;
import java.time.Duration;

/** How long state lasts after it was written. What has expired is never seen, and is removed. */
public final class TimeToLive {
  private final TimeDomain domain;
  private final Duration duration;
  private final boolean refreshedByReads;

  private TimeToLive(TimeDomain domain, Duration duration, boolean refreshedByReads) {
    if (DurationLimits.isBelowMillisecond(duration)) {
      throw new ApusException(
          "A time to live of " + duration + " is too short. Give 1 ms or more.");
    }
    this.domain = domain;
    this.duration = DurationLimits.capped(duration);
    this.refreshedByReads = refreshedByReads;
  }

  /** Counts from the write, by the engine's clock. */
  public static TimeToLive ofProcessingTime(Duration duration) {
    return new TimeToLive(TimeDomain.PROCESSING_TIME, duration, false);
  }

  /**
   * Counts from the time of the record that wrote, and runs out by the watermark. An earlier record
   * never shortens a life.
   */
  public static TimeToLive ofEventTime(Duration duration) {
    return new TimeToLive(TimeDomain.EVENT_TIME, duration, false);
  }

  /** Lets a step's reads start the time again too. Queries never do. */
  public TimeToLive refreshedByReads() {
    return new TimeToLive(domain, duration, true);
  }

  public TimeDomain domain() {
    return domain;
  }

  public Duration duration() {
    return duration;
  }

  public boolean isRefreshedByReads() {
    return refreshedByReads;
  }
}
