package dev.apus.dashboard;

import dev.apus.StepStatus;
import java.time.Instant;

/** One step's figures at one moment, as its charts show them. What is not known is NaN. */
record StepSample(
    double recordsPerSecond,
    double backPressure,
    double unacknowledgedBatches,
    double watermarkLagMillis,
    double commitLatencyMillis,
    double journalBytesPerSecond,
    double stateBytes,
    double liveKeys) {
  private static final double NONE = Double.NaN;
  static final StepSample UNKNOWN = new StepSample(NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE);

  static StepSample of(
      StepStatus step, Instant now, double recordsPerSecond, double journalBytesPerSecond) {
    return new StepSample(
        recordsPerSecond,
        step.backPressure(),
        (double) step.unacknowledgedBatches(),
        step.watermark()
            .map(mark -> (double) now.toEpochMilli() - mark.toEpochMilli())
            .orElse(NONE),
        step.commitLatency().map(latency -> latency.toNanos() / 1e6).orElse(NONE),
        journalBytesPerSecond,
        (double) step.stateBytes(),
        (double) step.liveKeys());
  }

  /** In the order of {@code FIGURES} in the page's {@code figures.js}. */
  double[] inPageOrder() {
    return new double[] {
      recordsPerSecond,
      backPressure,
      unacknowledgedBatches,
      watermarkLagMillis,
      commitLatencyMillis,
      journalBytesPerSecond,
      stateBytes,
      liveKeys
    };
  }
}
