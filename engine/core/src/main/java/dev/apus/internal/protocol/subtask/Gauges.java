package dev.apus.internal.protocol.subtask;

import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.sharding.Watermark;

/** How one subtask is doing. See {@link dev.apus.StepStatus} for what the figures mean. */
public record Gauges(
    Lap lap,
    long unacknowledgedBatches,
    Watermark watermark,
    Commit.Totals written,
    long stateBytes,
    int liveKeys) {

  /**
   * What it waited for in about the last second.
   *
   * @param backPressure the share of that time in which it waited for its receivers
   */
  public record Lap(double backPressure, long commits, long commitMillis) {
    static final Lap NONE = new Lap(0, 0, 0);
  }
}
