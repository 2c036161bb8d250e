package dev.apus.internal.drivers.actor;

import dev.apus.internal.drivers.concurrent.Daemons;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Wakes an actor by a given time. It may ring early, which saves moving it at every message.
 * Pekko's timers will not do: they add up to a tick of 10 ms, which is longer than a commit takes.
 */
final class Alarm {
  private static final long LONGEST_MILLIS = 60_000;

  private final ScheduledExecutorService timer;
  private final Runnable ring;
  private @Nullable Future<?> pending;
  private long ringsAt = Long.MAX_VALUE;

  /** The ring must not block, since it runs on the timer's one thread. */
  Alarm(ScheduledExecutorService timer, Runnable ring) {
    this.timer = timer;
    this.ring = ring;
  }

  /** A timer for many alarms. Once it is shut down, they stay silent. */
  static ScheduledThreadPoolExecutor newTimer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1, Daemons.named("apus-alarms"), new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }

  void set(long time, long now) {
    if (time < ringsAt) {
      cancel();
      ringsAt = Math.max(now, Math.min(time, now + LONGEST_MILLIS));
      pending = timer.schedule(ring, Math.max(1, ringsAt - now), TimeUnit.MILLISECONDS);
    }
  }

  void rang() {
    ringsAt = Long.MAX_VALUE;
  }

  void cancel() {
    if (pending != null) {
      pending.cancel(false);
    }
  }
}
