package dev.apus.soak.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.OS;

/**
 * Three processes are replaced one at a time, under traffic. The rig throws if a send or a query
 * fails on a live node, or if a balance is not exact.
 */
@DisabledOnOs(OS.WINDOWS)
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class RollingUpgradeTest extends WithCluster {
  private static final int NODES = 3;

  @Test
  void noSendOrQueryFailsAsEachNodeIsReplaced() throws Exception {
    // No node is to be lost, however busy the machine is.
    try (ClusterRig rig = new ClusterRig(NODES, Duration.ofSeconds(30), 1, report)) {
      Rollout rollout = upgrade(rig, Rollout.Ending.LAST_OLD_NODE_LEAVES);

      assertThat(rig.traffic.figures().lostCalls()).isZero();
      assertThat(rig.fleet.lives()).isEqualTo(2 * NODES);
      assertThat(rollout.hasCalledBack()).isFalse();
    }
  }

  @Test
  @Tag("long-3")
  void ifTheLastOldNodeIsKilledSendsAreAcceptedUntilItsBuildComesBackToDrain() throws Exception {
    try (ClusterRig rig = new ClusterRig(NODES, Duration.ofSeconds(8), 2, report)) {
      Rollout rollout = upgrade(rig, Rollout.Ending.LAST_OLD_NODE_IS_KILLED);

      assertThat(rollout.hasCalledBack()).isTrue();
    }
  }

  private static Rollout upgrade(ClusterRig rig, Rollout.Ending ending) throws Exception {
    rig.begin();
    long before = rig.traffic.figures().acknowledged();
    Rollout rollout = new Rollout(rig, ending);
    rollout.run(() -> {});
    rig.awaitResults();
    rig.finish();
    assertThat(rig.fleet.nodes()).hasSize(NODES).allMatch(node -> node.build == 2);
    assertThat(rig.traffic.figures().acknowledged()).isGreaterThan(before);
    return rollout;
  }
}
