package dev.apus.dashboard;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * The pages that follow the job. They are paced from here, since a browser slows the timers of a
 * hidden tab to one a minute, and such a page would miss how the job ended.
 */
final class OpenPages {
  /** The other threads stay free for probes and scrapes. Further pages pace themselves. */
  private static final int MAX_HELD = RequestThreads.THREADS / 2;

  private static final int MAX_KNOWN = 256;

  /** A page that has not asked for so long is taken to be closed. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final BooleanSupplier hasEnded;

  /** When each page that does not know of an end last asked, in nanoseconds. */
  private final Map<String, Long> following = new HashMap<>();

  private int held;

  OpenPages(BooleanSupplier hasEnded) {
    this.hasEnded = hasEnded;
  }

  /**
   * Holds a page's request until its next figures are due or the job ends, and returns whether it
   * may ask again at once. A page's first request is not held.
   */
  synchronized boolean pace(String page) {
    if (!following.containsKey(page)) {
      forgetClosed();
      return following.size() < MAX_KNOWN && following.put(page, System.nanoTime()) == null;
    }
    following.put(page, System.nanoTime());
    if (held == MAX_HELD) {
      return false;
    }
    held++;
    awaitUntil(hasEnded, MetricsHistory.INTERVAL);
    held--;
    return true;
  }

  /** Notes that a page has been sent how the job ended. */
  synchronized void told(String page) {
    following.remove(page);
    notifyAll();
  }

  /** Answers the requests that are held, if the job has ended. */
  synchronized void wake() {
    notifyAll();
  }

  /** Waits, for a few seconds at most, until each open page has been told. */
  synchronized void awaitTold() {
    forgetClosed();
    notifyAll();
    awaitUntil(following::isEmpty, PATIENCE);
  }

  private void forgetClosed() {
    long now = System.nanoTime();
    following.values().removeIf(askedAt -> now - askedAt > PATIENCE.toNanos());
  }

  private void awaitUntil(BooleanSupplier condition, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      for (long left = limit.toNanos();
          left > 0 && !condition.getAsBoolean();
          left = deadline - System.nanoTime()) {
        NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
