package dev.apus.internal.drivers.lock;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.SharedJournal.Lease;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LeaseCheckTest {
  private static final Set<String> FELLOWS = Set.of("self", "fellow");

  private final LeaseCheck contest = new LeaseCheck();

  @Test
  void aDeadOwnerIsWaitedOutEvenIfItsLastRenewalLandsLate() {
    assertThat(contest.allows(List.of(lease("dead", 0, 1)), FELLOWS, ZERO)).isFalse();
    assertThat(contest.allows(List.of(lease("dead", 1, 4)), FELLOWS, ofSeconds(4))).isFalse();
    assertThat(contest.liveOwner()).isEmpty();
    assertThat(contest.allows(List.of(lease("dead", 1, 5)), FELLOWS, ofSeconds(5))).isTrue();
  }

  @Test
  void anOwnerHasTimeToComeBackAfterAnOutageOfTheDatabase() {
    assertThat(contest.allows(List.of(lease("owner", 0, 600)), FELLOWS, ZERO)).isFalse();
    assertThat(contest.allows(List.of(lease("owner", 601, 0)), FELLOWS, ofSeconds(1))).isFalse();
    assertThat(contest.allows(List.of(lease("owner", 602, 0)), FELLOWS, ofSeconds(2))).isFalse();
    assertThat(contest.liveOwner()).contains("owner");
  }

  @Test
  void aNodeJoinsItsClusterWithoutWaitingForItsPredecessor() {
    assertThat(contest.allows(List.of(lease("dead", 0, 1), lease("fellow", 1, 0)), FELLOWS, ZERO))
        .isTrue();
  }

  private static Lease lease(String node, long renewedAtSecond, long ageSeconds) {
    return new Lease(node, Instant.ofEpochSecond(renewedAtSecond), ofSeconds(ageSeconds));
  }
}
