package dev.apus.internal.protocol.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.execution.failure.FailureReport.Outlook;
import dev.apus.internal.sharding.Address;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RestartTrackerTest {
  private static final Address SINK = new Address("job", 1, "sink", 0);
  private static final long NEVER = -1;

  private final RestartTracker restarts = new RestartTracker();
  private long nonce;
  private long workDone;

  @Test
  void setbacksBackOffAndAreGivenUpAfterSix() {
    assertThat(delaysAfter(7, Outlook.RETRYABLE))
        .containsExactly(0L, 100L, 200L, 400L, 800L, 1600L, NEVER);
  }

  @Test
  void theTriesOfAnOutageAreNotHeldAgainstLaterSetbacks() {
    assertThat(delaysAfter(20, Outlook.OUTAGE)).doesNotContain(NEVER).endsWith(3200L);
    assertThat(delaysAfter(7, Outlook.RETRYABLE)).startsWith(0L).endsWith(1600L, NEVER);
  }

  @Test
  void anOutageDoesNotExcuseTheSetbacksBeforeIt() {
    delaysAfter(6, Outlook.RETRYABLE);
    assertThat(delaysAfter(2, Outlook.OUTAGE)).doesNotContain(NEVER);
    restarts.gotOn(SINK);
    assertThat(delaysAfter(1, Outlook.RETRYABLE)).containsExactly(NEVER);
  }

  @Test
  void aSubtaskThatOpensButGetsNowhereStillWaitsBetweenOutages() {
    delaysAfter(20, Outlook.OUTAGE);
    restarts.gotOn(SINK);
    assertThat(restarts.outages()).isEmpty();
    assertThat(delaysAfter(1, Outlook.OUTAGE)).containsExactly(400L);
  }

  @Test
  void progressEndsAStreak() {
    delaysAfter(6, Outlook.RETRYABLE);
    workDone++;
    assertThat(delaysAfter(1, Outlook.RETRYABLE)).containsExactly(0L);
  }

  private List<Long> delaysAfter(int failures, Outlook outlook) {
    FailureReport failure = new FailureReport("It failed.", new IllegalStateException(), outlook);
    return Stream.generate(
            () -> restarts.dueAt(new SubtaskDown(SINK, ++nonce, Optional.of(failure)), workDone, 0))
        .limit(failures)
        .map(dueAt -> dueAt.orElse(NEVER))
        .toList();
  }
}
