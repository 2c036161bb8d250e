package dev.apus.internal.execution.source;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThrottleTest {
  /** As where a slow sink is fused into the source. */
  @ParameterizedTest
  @CsvSource({"0, 8192, 8192", "1, 50, 120", "1000, 8, 10"})
  void aReadTakesAboutOneCommitIntervalAtMost(long millisPerRecord, int least, int most) {
    Throttle throttle = new Throttle(Double.POSITIVE_INFINITY, 8192, 100);
    long now = 0;
    for (int read = 0; read < 200; read++) {
      throttle.noteBlocked(false, now);
      int rows = throttle.allowance();
      if (read > 100) {
        assertThat(rows).isBetween(least, most);
      }
      throttle.spend(rows, /* hasMore= */ true, now);
      now += rows * millisPerRecord;
    }
  }
}
