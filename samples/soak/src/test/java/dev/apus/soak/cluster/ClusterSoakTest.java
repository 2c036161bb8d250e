package dev.apus.soak.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.soak.SoakFailure;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.OS;

/** A sample of the cluster's soak test. {@code -Dapus.seed} chooses another. */
@DisabledOnOs(OS.WINDOWS)
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class ClusterSoakTest extends WithCluster {
  private static final long SEED = Long.getLong("apus.seed", 1);

  /** Above the default, as the manual advises for an overloaded machine. */
  private static final Duration FAILURE_TIMEOUT = Duration.ofSeconds(6);

  @Test
  @Tag("long-2")
  void fiveNodesStayExactUnderFaults() throws Exception {
    List<Fault> faults =
        List.of(Fault.KILL, Fault.RESCALE, Fault.FREEZE, Fault.DATABASE_RESTART, Fault.PARTITION);
    try (ClusterRig rig = new ClusterRig(Saboteur.NODES, FAILURE_TIMEOUT, SEED, report)) {
      Saboteur saboteur = new Saboteur(rig, FAILURE_TIMEOUT, SEED, report);
      rig.begin();
      for (Fault fault : faults) {
        saboteur.strike(fault);
      }
      rig.finish();

      assertThat(rig.fleet.lives()).isGreaterThan(Saboteur.NODES);
      assertThat(rig.traffic.figures().repeats()).isPositive();
    }
  }

  @Test
  @Tag("long-4")
  void aHangAndADeathWithoutCauseEachFailTheRun() throws Exception {
    try (ClusterRig rig = new ClusterRig(1, FAILURE_TIMEOUT, SEED, report)) {
      rig.begin();
      NodeProcess node = rig.serving().get(0);

      assertThatThrownBy(() -> rig.await("the impossible", Duration.ZERO, () -> false))
          .isInstanceOf(SoakFailure.class)
          .hasMessageContaining("for the impossible");

      node.signal("KILL");

      assertThatThrownBy(() -> rig.await("its end to be seen", () -> false))
          .hasMessage("node-1 has died without cause.");
    }
  }
}
