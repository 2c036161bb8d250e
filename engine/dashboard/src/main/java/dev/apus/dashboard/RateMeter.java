package dev.apus.dashboard;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** How fast a count rises. Counts come in bursts, so it is taken over several readings. */
final class RateMeter {
  private static final int INTERVALS = 3;

  private record CountAt(long count, Instant time) {}

  private final Deque<CountAt> readings = new ArrayDeque<>();

  /** NaN at the first reading, and when the count or the clock has gone back. */
  double perSecond(long count, Instant time) {
    CountAt last = readings.peekLast();
    if (last != null && (count < last.count() || !time.isAfter(last.time()))) {
      readings.clear();
    }
    if (readings.size() > INTERVALS) {
      readings.removeFirst();
    }
    CountAt first = readings.peekFirst();
    readings.addLast(new CountAt(count, time));
    return first == null
        ? Double.NaN
        : (count - first.count()) * 1e9 / Duration.between(first.time(), time).toNanos();
  }
}
