package dev.apus.internal.actor;

import java.time.Duration;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/** Wakes an actor by a given time. It may ring early, which saves moving it at every message. */
final class Alarm<T> {
  private static final long LONGEST_MILLIS = 60_000;

  private final TimerScheduler<T> timers;
  private final T message;
  private long ringsAt = Long.MAX_VALUE;

  Alarm(TimerScheduler<T> timers, T message) {
    this.timers = timers;
    this.message = message;
  }

  void set(long time, long now) {
    if (time < ringsAt) {
      ringsAt = Math.max(now, Math.min(time, now + LONGEST_MILLIS));
      timers.startSingleTimer(message, Duration.ofMillis(Math.max(1, ringsAt - now)));
    }
  }

  void rang() {
    ringsAt = Long.MAX_VALUE;
  }
}
