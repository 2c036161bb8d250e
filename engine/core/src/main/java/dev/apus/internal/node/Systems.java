package dev.apus.internal.node;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.apus.ApusException;
import dev.apus.persistence.Journal;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.ClusterActorRefProvider;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;
import org.slf4j.LoggerFactory;

/** The two actor systems that a node can run in: one of its own, or the application's. */
final class Systems {
  private static final Duration JOIN_PATIENCE = Duration.ofSeconds(30);

  private static final String CLUSTER_SETTINGS =
      """
      Add to its configuration:
        pekko.actor.provider = cluster
        pekko.remote.artery.canonical { hostname = "127.0.0.1", port = 17355 }
        pekko.cluster.seed-nodes = ["pekko://NAME@127.0.0.1:17355"]
      Or use Engine.embedded, which has a system of its own.""";

  private Systems() {}

  /** A cluster of one. */
  static ActorSystem<Void> own(Journal journal) {
    // Pekko's threads would race to set logging up, and SLF4J would then complain.
    LoggerFactory.getILoggerFactory();
    ClassLoader loader = Node.class.getClassLoader();
    Config config =
        ConfigFactory.parseResources(loader, "dev/apus/embedded.conf")
            .withFallback(journal.config())
            .withFallback(ConfigFactory.defaultReference(loader))
            .resolve();
    // Joining a cluster takes its name, so this one's is a secret.
    ActorSystem<Void> system =
        ActorSystem.create(Behaviors.empty(), "apus-" + UUID.randomUUID(), config);
    Cluster cluster = Cluster.get(system);
    cluster.manager().tell(Join.create(cluster.selfMember().address()));
    return system;
  }

  /** Waits until the application's system is up as a cluster of one. */
  static void checkBorrowed(ActorSystem<?> system) {
    if (!(Adapter.toClassic(system) instanceof ExtendedActorSystem extended
        && extended.provider() instanceof ClusterActorRefProvider)) {
      throw new ApusException(
          "The actor system '"
              + system.name()
              + "' is not clustered, and Apus needs Cluster Sharding. "
              + CLUSTER_SETTINGS.replace("NAME", system.name()));
    }
    org.apache.pekko.cluster.Cluster cluster = org.apache.pekko.cluster.Cluster.get(system);
    CompletableFuture<Boolean> up = new CompletableFuture<>();
    cluster.registerOnMemberUp((Runnable) () -> up.complete(true));
    if (cluster.isTerminated() || !Futures.endsWithin(up, JOIN_PATIENCE)) {
      throw new ApusException(
          "The actor system '"
              + system.name()
              + "' has not joined its cluster. "
              + CLUSTER_SETTINGS.replace("NAME", system.name()));
    }
    int members = cluster.state().members().size();
    if (members > 1) {
      throw new ApusException(
          "The cluster of '%s' has %d nodes, and a journal in a folder serves only one. Use Engine.embedded on each node that needs an engine."
              .formatted(system.name(), members));
    }
  }
}
