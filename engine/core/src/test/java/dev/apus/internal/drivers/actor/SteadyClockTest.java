package dev.apus.internal.drivers.actor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SteadyClockTest {
  private static final long YEAR = 365L * 86_400_000;
  private static final long BOOT = 56 * YEAR;

  private long elapsed;
  private long error;
  private final SteadyClock clock = new SteadyClock(() -> BOOT + elapsed + error, () -> elapsed);

  @ParameterizedTest
  @ValueSource(longs = {YEAR, -YEAR, 5000})
  void aJumpThatIsSoonCorrectedIsNeverSeen(long jump) {
    for (int time = 0; time < 3; time++) {
      error = jump;
      assertThat(leadAfter(0)).isZero();
      assertThat(leadAfter(SteadyClock.SETTLING_MILLIS - 1)).isZero();
      error = 0;
      assertThat(leadAfter(1)).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {YEAR, -YEAR})
  void aJumpThatHoldsIsFollowedAndItsCorrectionAtOnce(long jump) {
    error = jump;
    assertThat(leadAfter(0)).isZero();
    assertThat(leadAfter(SteadyClock.SETTLING_MILLIS)).isEqualTo(jump);
    error = 0;
    assertThat(leadAfter(1)).isZero();
  }

  @Test
  void aJumpThatIsMadeAgainIsDoubtedAgain() {
    aJumpThatHoldsIsFollowedAndItsCorrectionAtOnce(YEAR);
    error = YEAR;
    assertThat(leadAfter(1)).isZero();
  }

  @Test
  void aSmallStepIsFollowedOnlyForward() {
    error = 300;
    assertThat(leadAfter(0)).isEqualTo(300);
    error = -20_000;
    assertThat(leadAfter(0)).isEqualTo(300);
    assertThat(leadAfter(10 * SteadyClock.SETTLING_MILLIS)).isEqualTo(300);
  }

  private long leadAfter(long millis) {
    elapsed += millis;
    return clock.now() - BOOT - elapsed;
  }
}
