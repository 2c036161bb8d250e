package dev.apus.internal.protocol.ownership;

import dev.apus.ApusException;
import dev.apus.internal.execution.failure.FailureReport;
import java.util.function.BooleanSupplier;

/**
 * What a coordinator on a shared journal does after a failed write. It can do nothing more itself,
 * so the question is whether another may follow it.
 *
 * @param isFenced whether someone else has claimed the manifest
 */
public record Failover(boolean isFenced, long since) {
  public static final long PAUSE_MILLIS = 500;

  /** Time for a node that has just woken from a freeze to find that it is alone. */
  private static final long DOUBT_MILLIS = 5000;

  /** The choices. */
  public enum Course {
    WAIT,
    /** The coordinator stops, and the next ping starts another. */
    MAKE_WAY,
    /** The job is running elsewhere, and fails here. */
    GIVE_UP
  }

  /**
   * Decides.
   *
   * @param reachesAll if not, this node may be the one that the others have written off
   * @param isExcused asked only when the answer will be acted on
   */
  public Course course(long now, boolean reachesAll, BooleanSupplier isExcused) {
    if (now - since < PAUSE_MILLIS || !reachesAll) {
      return Course.WAIT;
    }
    if (!isFenced || isExcused.getAsBoolean()) {
      return Course.MAKE_WAY;
    }
    return now - since < DOUBT_MILLIS ? Course.WAIT : Course.GIVE_UP;
  }

  public static FailureReport lossOf(String job) {
    return FailureReport.of(
        "coordinator",
        new ApusException(
            "Job '%s' has a new owner: a process outside this cluster has taken it over in the same journal. Run it once, or give all its nodes the same seeds."
                .formatted(job)));
  }
}
