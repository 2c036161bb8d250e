package dev.apus.internal.protocol.subtask;

/**
 * Times what a subtask waits for, from one report to the next. The clock has whole milliseconds,
 * whose rounding evens out in a mean.
 */
final class Stopwatch {
  /** Reports come each second, and also at every turn of a drain. */
  private static final long SHORTEST_LAP_MILLIS = 500;

  private Gauges.Lap last = Gauges.Lap.NONE;
  private long lapBeganAt = -1;
  private long notedAt;
  private boolean isHeldBack;
  private long heldBackMillis;
  private long commits;
  private long commitMillis;

  /** Notes whether the subtask waits for its receivers from now until the next call. */
  void note(boolean heldBack, long now) {
    heldBackMillis += isHeldBack ? now - notedAt : 0;
    isHeldBack = heldBack;
    notedAt = now;
    lapBeganAt = lapBeganAt < 0 ? now : lapBeganAt;
  }

  void committedAfter(long millis) {
    commits++;
    commitMillis += millis;
  }

  /** The latest whole lap, as of the last {@link #note}. */
  Gauges.Lap lap() {
    long millis = notedAt - lapBeganAt;
    if (millis >= SHORTEST_LAP_MILLIS) {
      last = new Gauges.Lap((double) heldBackMillis / millis, commits, commitMillis);
      lapBeganAt = notedAt;
      heldBackMillis = 0;
      commits = 0;
      commitMillis = 0;
    }
    return last;
  }
}
