package dev.apus.internal.drivers.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.apus.ApusException;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.persistence.Journal;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterActorRefProvider;
import org.slf4j.LoggerFactory;

/** The actor systems that a node can run in: one of its own, or the application's. */
public final class ActorSystems {
  private static final Duration JOIN_PATIENCE = Duration.ofSeconds(30);

  private static final Duration REJOIN_ROUND = Duration.ofSeconds(4);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(30);
  private static final String CLUSTER_SETTINGS =
      """
      Add to its configuration:
        pekko.actor.provider = cluster
        pekko.remote.artery.canonical { hostname = "127.0.0.1", port = 17355 }
        pekko.cluster.seed-nodes = ["pekko://NAME@127.0.0.1:17355"]
      Or use Engine.embedded, which has a system of its own.""";

  /**
   * A setting from each of three libraries, which only a merged {@code reference.conf} has all of.
   */
  private static final List<String> REFERENCE_SETTINGS =
      List.of("apus.subtask-dispatcher", "apus.entity-dispatcher", "pekko.actor.provider");

  private static final String UNMERGED =
      "The settings of Apus's libraries are incomplete (%s). If the application is one jar, merge their reference.conf files: with Maven's shade plugin, add an AppendingTransformer for reference.conf.";

  private ActorSystems() {}

  /** A cluster of one. */
  public static ActorSystem<Void> own(Journal journal) {
    // Joining a cluster takes its name, so this one's is a secret.
    ActorSystem<Void> system = create("apus-" + UUID.randomUUID(), resource("embedded"), journal);
    Cluster.get(system).join(Cluster.get(system).selfAddress());
    return system;
  }

  /** A system that listens, and has yet to {@link #join}. */
  public static ActorSystem<Void> own(Journal journal, NetworkConfig network) {
    requireMergedSettings();
    Config config = network.toConfig().withFallback(resource("own-cluster"));
    try {
      return create(NetworkConfig.SYSTEM_NAME, config, journal);
    } catch (Exception e) {
      throw new ApusException(
          "This node cannot listen on %s (%s). Give a free port on an address of this machine."
              .formatted(network.bound(), e.getMessage()),
          e);
    }
  }

  /** A first seed founds no cluster while its old one is alive, even out of its reach. */
  public static void join(
      ActorSystem<?> system, NetworkConfig network, BooleanSupplier othersAreAlive) {
    Cluster cluster = Cluster.get(system);
    List<Address> seeds =
        network.seeds().stream()
            .map(seed -> new Address("pekko", system.name(), seed.host(), seed.port()))
            .toList();
    long start = System.nanoTime();
    while (seeds.size() > 1 && network.isFirstSeed() && othersAreAlive.getAsBoolean()) {
      if (System.nanoTime() - start > network.joinTimeout().toNanos()
          || Thread.currentThread().isInterrupted()) {
        throw network.notJoined();
      }
      cluster.joinSeedNodes(seeds.subList(1, seeds.size()));
      if (isUpWithin(cluster, REJOIN_ROUND)) {
        return;
      }
      checkIsNotDowned(cluster, network);
    }
    cluster.joinSeedNodes(seeds.isEmpty() ? List.of(cluster.selfAddress()) : seeds);
    if (!isUpWithin(cluster, network.joinTimeout())) {
      checkIsNotDowned(cluster, network);
      throw network.notJoined();
    }
  }

  private static void checkIsNotDowned(Cluster cluster, NetworkConfig network) {
    if (cluster.isTerminated()) {
      throw new ApusException(
          "Node %s was downed while it joined its cluster. Nothing is lost. Start it again."
              .formatted(network.address()));
    }
  }

  /** Leaves the cluster, if there are others to tell, and ends the system. */
  public static void stop(ActorSystem<?> system) {
    Cluster cluster = Cluster.get(system);
    if (!cluster.isTerminated() && cluster.state().members().size() > 1) {
      Futures.endsWithin(
          CoordinatedShutdown.get(system)
              .runAll(CoordinatedShutdown.clusterLeavingReason())
              .toCompletableFuture(),
          STOP_PATIENCE);
    }
    system.terminate();
    Futures.endsWithin(system.getWhenTerminated().toCompletableFuture(), STOP_PATIENCE);
  }

  /** Waits until the application's system is up, and checks that it suits the journal. */
  public static void checkBorrowed(ActorSystem<?> system, boolean isShared) {
    if (!(Adapter.toClassic(system) instanceof ExtendedActorSystem extended
        && extended.provider() instanceof ClusterActorRefProvider)) {
      throw new ApusException(
          "The actor system '"
              + system.name()
              + "' is not clustered, and Apus needs Cluster Sharding. "
              + CLUSTER_SETTINGS.replace("NAME", system.name()));
    }
    Cluster cluster = Cluster.get(system);
    if (!isUpWithin(cluster, JOIN_PATIENCE)) {
      throw new ApusException(
          "The actor system '"
              + system.name()
              + "' has not joined its cluster. "
              + CLUSTER_SETTINGS.replace("NAME", system.name()));
    }
    int members = cluster.state().members().size();
    if (members > 1 && !isShared) {
      throw new ApusException(
          "The cluster of '%s' has %d nodes, and a journal in a folder serves only one. Give the engine a Database, or use Engine.embedded."
              .formatted(system.name(), members));
    }
    if (isShared) {
      checkIsProtected(system.settings().config(), cluster.selfAddress());
    }
  }

  private static void checkIsProtected(Config config, Address self) {
    Config artery = config.getConfig("pekko.remote.artery");
    String bound = artery.getString("bind.hostname");
    if (!artery.getString("transport").equals("tls-tcp")
        && !config.getBoolean("apus.allow-plaintext")) {
      new Endpoint(
              bound.isEmpty() || bound.startsWith("<") ? self.getHost().orElseThrow() : bound,
              self.getPort().orElseThrow())
          .checkIsLoopback(
              "Set pekko.remote.artery.transport = tls-tcp, or apus.allow-plaintext = on");
    }
  }

  private static boolean isUpWithin(Cluster cluster, Duration patience) {
    CompletableFuture<Boolean> up = new CompletableFuture<>();
    cluster.registerOnMemberUp((Runnable) () -> up.complete(true));
    Futures.holdsWithin(() -> up.isDone() || cluster.isTerminated(), patience);
    return up.isDone() && !cluster.isTerminated();
  }

  /** The settings of all libraries, which are parsed once. */
  static Config defaults() {
    try {
      Config defaults = ConfigFactory.defaultReference(ActorSystems.class.getClassLoader());
      REFERENCE_SETTINGS.forEach(defaults::getValue);
      return defaults;
    } catch (ConfigException.Missing | ConfigException.UnresolvedSubstitution e) {
      throw new ApusException(UNMERGED.formatted(e.getMessage()), e);
    }
  }

  /** Comes before code that would report the same fault as another. */
  static void requireMergedSettings() {
    defaults();
  }

  private static ActorSystem<Void> create(String name, Config kind, Journal journal) {
    // Pekko's threads would race to set logging up, and SLF4J would then complain.
    LoggerFactory.getILoggerFactory();
    Config config =
        kind.withFallback(resource("own-system"))
            .withFallback(journal.config())
            .withFallback(defaults())
            .resolve();
    return ActorSystem.create(Behaviors.empty(), name, config);
  }

  private static Config resource(String name) {
    return ConfigFactory.parseResources(
        ActorSystems.class.getClassLoader(), "dev/apus/" + name + ".conf");
  }
}
