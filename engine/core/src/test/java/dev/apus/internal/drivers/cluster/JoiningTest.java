package dev.apus.internal.drivers.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.Cluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JoiningTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final ActorSystem<Void> founder = node();
  private final ActorSystem<Void> joiner = node();

  @AfterEach
  void stopNodes() {
    joiner.terminate();
    founder.terminate();
  }

  @Test
  void aNodeThatIsDownedWhileItJoinsSaysSoAndDoesNotWaitOn() {
    Cluster cluster = Cluster.get(founder);
    cluster.join(cluster.selfAddress());
    NetworkConfig network =
        new NetworkConfig(
            endpointOf(joiner),
            endpointOf(joiner),
            List.of(endpointOf(founder)),
            Optional.empty(),
            /* allowsPlaintext= */ false,
            PATIENCE,
            Duration.ofHours(1));
    CompletableFuture<Void> joining =
        CompletableFuture.runAsync(() -> ActorSystems.join(joiner, network, () -> false));
    await().atMost(PATIENCE).until(() -> Cluster.get(joiner).state().members().size() == 2);

    cluster.down(joiner.address());

    assertThat(joining)
        .failsWithin(PATIENCE)
        .withThrowableThat()
        .withMessageContaining("was downed while it joined");
  }

  /** Its cluster lets no member up before a third has come. */
  private static ActorSystem<Void> node() {
    return ActorSystem.create(
        Behaviors.empty(),
        NetworkConfig.SYSTEM_NAME,
        ConfigFactory.parseString(
            """
            pekko.actor.provider = cluster
            pekko.remote.artery.canonical { hostname = "127.0.0.1", port = 0 }
            pekko.cluster { min-nr-of-members = 3, jmx.enabled = off }
            """));
  }

  private static Endpoint endpointOf(ActorSystem<?> system) {
    return new Endpoint("127.0.0.1", system.address().getPort().orElseThrow());
  }
}
