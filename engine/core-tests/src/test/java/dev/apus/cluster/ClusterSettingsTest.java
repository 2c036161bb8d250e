package dev.apus.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.apus.Insides;
import dev.apus.internal.drivers.node.Shards;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.junit.jupiter.api.Test;

/** Only Apus's own actors are fenced, so only its own systems may give a node up in haste. */
class ClusterSettingsTest {
  private static final String INCLUDE = "include classpath(\"dev/apus/cluster.conf\")\n";
  private static final String LARGE = "pekko.remote.artery.large-message-destinations";

  @Test
  void theIncludeChangesOnlyThreadsTheWayOfBatchesAndWhoDownsNodes() {
    Config pekko = ConfigFactory.defaultReference();

    assertThat(load(INCLUDE).withOnlyPath("pekko").entrySet())
        .filteredOn(setting -> !pekko.entrySet().contains(setting))
        .map(Map.Entry::getKey)
        .containsExactlyInAnyOrder(
            "pekko.io.tcp.worker-dispatcher",
            "pekko.io.tcp.management-dispatcher",
            "pekko.remote.default-remote-dispatcher.fork-join-executor.parallelism-min",
            "pekko.remote.artery.advanced.use-control-stream-dispatcher",
            "pekko.cluster.use-dispatcher",
            LARGE,
            "pekko.remote.artery.advanced.outbound-large-message-queue-size",
            "pekko.cluster.downing-provider-class");
  }

  @Test
  void whatAnApplicationHasSetBeforeTheIncludeStays() {
    String strategy = "pekko.cluster.split-brain-resolver.active-strategy";
    Config config = load(LARGE + " = [/user/images]\n" + strategy + " = keep-oldest\n" + INCLUDE);

    assertThat(config.getStringList(LARGE))
        .containsExactly("/user/images", "/system/sharding/apus");
    assertThat(config.getString(strategy)).isEqualTo("keep-oldest");
  }

  @Test
  void anApplicationsSingletonsWaitAsLongAsPekkoHasThem() {
    ActorSystem<Void> system = ApplicationSystems.start("application", "");
    try {
      assertThat(Cluster.get(system).downingProvider().downRemovalMargin().toSeconds())
          .isEqualTo(20);
    } finally {
      system.terminate();
    }
  }

  @Test
  void apusAddsNoDefaultsOutsideItsOwnButItsSerializer() throws IOException {
    List<Config> own =
        Collections.list(getClass().getClassLoader().getResources("reference.conf")).stream()
            .map(ConfigFactory::parseURL)
            .filter(config -> config.root().containsKey("apus"))
            .toList();

    assertThat(own)
        .hasSize(2)
        .flatMap(
            config ->
                config.withoutPath("apus").entrySet().stream().map(Map.Entry::getKey).toList())
        .containsExactlyInAnyOrder(
            "pekko.actor.serializers.apus-fragment",
            "pekko.actor.serialization-bindings.\"dev.apus.internal.sharding.Fragment\"");
  }

  @Test
  @NeedsPostgres
  void anEnginesOwnSystemTakesOverAtOnce() {
    try (Nodes nodes = new Nodes()) {
      Config config = Shards.systemOf(Insides.nodeOf(nodes.add())).settings().config();

      assertThat(config.getDuration("pekko.cluster.down-removal-margin"))
          .isEqualTo(Duration.ofMillis(100));
      assertThat(config.getBoolean("pekko.cluster.split-brain-resolver.down-all-when-unstable"))
          .isFalse();
      assertThat(config.getStringList(LARGE)).containsExactly("/system/sharding/apus");
      assertThat(Stream.of("actor-refs", "manifests"))
          .as("tables that a node which is back under its old address would lack")
          .map(
              table ->
                  config.getString("pekko.remote.artery.advanced.compression." + table + ".max"))
          .containsOnly("off");
    }
  }

  private static Config load(String application) {
    return ConfigFactory.load(ConfigFactory.parseString(application));
  }
}
