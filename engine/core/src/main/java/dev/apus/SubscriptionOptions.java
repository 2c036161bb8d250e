package dev.apus;

import java.time.Duration;

/** How a subscription treats a subscriber that is slow or absent. Instances are immutable. */
public final class SubscriptionOptions {
  private static final SubscriptionOptions DEFAULTS =
      new SubscriptionOptions(1_000_000, false, Duration.ofSeconds(30));

  private final long backlog;
  private final boolean cutsOff;
  private final Duration redeliverAfter;

  private SubscriptionOptions(long backlog, boolean cutsOff, Duration redeliverAfter) {
    if (backlog < 1
        || redeliverAfter.compareTo(Duration.ofMillis(1)) < 0
        || redeliverAfter.toDays() > 365) {
      throw new ApusException(
          "A subscription has a backlog of %d and redelivers after %s. Give 1 record or more, and from 1 ms to a year."
              .formatted(backlog, redeliverAfter));
    }
    this.backlog = backlog;
    this.cutsOff = cutsOff;
    this.redeliverAfter = redeliverAfter;
  }

  public static SubscriptionOptions defaults() {
    return DEFAULTS;
  }

  /**
   * The job waits while about this many records in the journal are not acknowledged (a million).
   */
  public SubscriptionOptions slowingTheJobAt(long records) {
    return new SubscriptionOptions(records, false, redeliverAfter);
  }

  /**
   * The job never waits: older records than so many are dropped, and a subscriber that lacks one
   * fails.
   */
  public SubscriptionOptions cuttingOffAt(long records) {
    return new SubscriptionOptions(records, true, redeliverAfter);
  }

  /** How long a delivered record may go without an acknowledgement before it comes again (30 s). */
  public SubscriptionOptions redeliveringAfter(Duration patience) {
    return new SubscriptionOptions(backlog, cutsOff, patience);
  }

  public long backlog() {
    return backlog;
  }

  public boolean cutsOff() {
    return cutsOff;
  }

  public Duration redeliverAfter() {
    return redeliverAfter;
  }
}
