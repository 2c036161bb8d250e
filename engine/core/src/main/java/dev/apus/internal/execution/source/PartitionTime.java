package dev.apus.internal.execution.source;

import java.util.Optional;

/**
 * Where a partition stands, for telling which one holds the job back: in event time, or else at an
 * obstacle.
 *
 * @param movedAt when its watermark last rose, or when it came to the obstacle
 * @param isAwaited whether it has nothing new, and no time-out will end the wait for it
 * @param obstacle why its source cannot read on
 */
public record PartitionTime(
    String label, long watermark, long movedAt, boolean isAwaited, Optional<String> obstacle) {
  /** A writer may be in the middle of a record for a moment. */
  public static final long BLOCKED_AFTER_MILLIS = 5000;

  static PartitionTime atObstacle(String label, long since, String reason) {
    return new PartitionTime(label, Long.MIN_VALUE, since, false, Optional.of(reason));
  }
}
