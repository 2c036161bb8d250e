package dev.apus.cluster;

import static dev.apus.cluster.Nodes.PATIENCE;
import static dev.apus.cluster.Nodes.counting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Settings;
import dev.apus.support.Jobs;
import java.util.List;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterActorRefProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@NeedsPostgres
class LostNodeTest {
  /**
   * Sharding learns of a removal several turns of rebalancing late, and never gives a hand-over up.
   */
  private static final String SETTINGS =
      """
      pekko.cluster.downing-provider-class = ""
      pekko.cluster.down-removal-margin = 2s
      apus.sharding.handoff-timeout = 1h
      """;

  private final ActorSystem<Void> oldest = ApplicationSystems.start("application", SETTINGS);
  private final ActorSystem<Void> lost = ApplicationSystems.start("application", SETTINGS);

  @AfterEach
  void stop() {
    List.of(oldest, lost).forEach(ActorSystem::terminate);
  }

  @Test
  void itsSubtasksAreTakenOverWithoutAskingItToHandThemOver() {
    Database database = new Nodes().database;
    Cluster cluster = Cluster.get(oldest);
    Address lostAddress = Cluster.get(lost).selfAddress();
    cluster.join(cluster.selfAddress());
    Cluster.get(lost).joinSeedNodes(List.of(cluster.selfAddress()));
    try (Engine stays = Engine.in(oldest, database, Settings.defaults())) {
      Job job = stays.start(counting());
      Engine.in(lost, database, Settings.defaults()).start(counting());
      Nodes.awaitShares(job, "count", 1L, 1L);

      silence(lost);
      await().atMost(PATIENCE).until(() -> !cluster.state().getUnreachable().isEmpty());
      cluster.down(lostAddress);

      Nodes.awaitShares(job, "count", 2L);
      Jobs.catchUp(job);
      assertThat(Jobs.query(job, "count", Jobs.COUNT, "a")).contains(2L);
    }
  }

  private static void silence(ActorSystem<?> system) {
    ExtendedActorSystem classic = (ExtendedActorSystem) system.classicSystem();
    ((ClusterActorRefProvider) classic.provider()).transport().shutdown();
  }
}
