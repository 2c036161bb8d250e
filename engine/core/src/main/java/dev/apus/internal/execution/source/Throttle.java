package dev.apus.internal.execution.source;

/**
 * How much a source reads at a time. Reads shrink while receivers keep it waiting or its own steps
 * take long, so that what is under way is soon done however slow they are, and they keep to the
 * subtask's share of the rate.
 */
public final class Throttle {
  private static final int FIRST_READ_ROWS = 64;
  private static final int LEAST_READ_ROWS = 8;

  /** What was not used may be made up for, this far back. */
  private static final double BURST_MILLIS = 100;

  private static final long NEVER = Long.MAX_VALUE;

  private final double rate;
  private final int mostRows;
  private final long patienceMillis;
  private int rows;

  /** When its last full read began, or else its wait for receivers. */
  private long heldUpSince = NEVER;

  private double tokens = 1;
  private long filledAt = Long.MAX_VALUE;

  public Throttle(double rate, int mostRows, long patienceMillis) {
    this.rate = rate;
    this.mostRows = mostRows;
    this.patienceMillis = patienceMillis;
    rows = Math.min(mostRows, FIRST_READ_ROWS);
  }

  public void noteBlocked(boolean blocked, long now) {
    if (!blocked && now - patienceMillis > heldUpSince) {
      rows = Math.min(mostRows, Math.max(LEAST_READ_ROWS, rows / 2));
    }
    heldUpSince = blocked ? Math.min(heldUpSince, now) : NEVER;
  }

  /** When the rate allows the next record, with this many subtasks sharing it. */
  public long allowsAt(long now, int readers) {
    if (Double.isInfinite(rate)) {
      return now;
    }
    double perMilli = rate / 1000 / Math.max(1, readers);
    tokens = Math.min(1 + perMilli * BURST_MILLIS, tokens + perMilli * Math.max(0, now - filledAt));
    filledAt = now;
    return tokens >= 1 ? now : now + (long) Math.ceil((1 - tokens) / perMilli);
  }

  public int allowance() {
    return Double.isInfinite(rate) ? rows : (int) Math.min(rows, tokens);
  }

  /** Takes in a read, and whether it left records that were there to be read. */
  public void spend(int records, boolean hasMore, long beganAt) {
    tokens -= records;
    if (hasMore || records >= rows) {
      heldUpSince = beganAt;
    }
    if (records >= rows) {
      rows = Math.min(mostRows, rows + 1 + rows / 8);
    }
  }
}
