package dev.apus.cluster;

import static dev.apus.cluster.Nodes.PATIENCE;
import static dev.apus.cluster.Nodes.counting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Insides;
import dev.apus.Job;
import dev.apus.Network;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.internal.drivers.node.Shards;
import dev.apus.support.Jobs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who gets into a cluster, and who does not. */
class AccessTest {
  private static final String PASSWORD = "only for this test";

  @Test
  @NeedsPostgres
  void onlyANodeWithATrustedCertificateJoins(@TempDir Path folder) throws Exception {
    Path own = keyStore(folder.resolve("own.p12"));
    Path strangers = keyStore(folder.resolve("strangers.p12"));
    Path trusted = trustStore(own, folder.resolve("trusted.p12"));
    Pipeline pipeline = counting();
    try (Nodes nodes = new Nodes()) {
      UnaryOperator<Network> withCertificate = network -> network.withTls(own, trusted, PASSWORD);
      Job job = nodes.add(nodes.database, withCertificate).start(pipeline);
      for (UnaryOperator<Network> without :
          List.<UnaryOperator<Network>>of(
              network -> network, network -> network.withTls(strangers, trusted, PASSWORD))) {
        assertThatThrownBy(
                () ->
                    nodes.add(
                        nodes.database,
                        network -> without.apply(network.withJoinTimeout(Duration.ofSeconds(4)))))
            .hasMessageContaining("has not been let into a cluster");
      }
      assertThatThrownBy(
              () -> nodes.add(nodes.database, network -> network.withTls(own, trusted, "wrong")))
          .hasMessageContainingAll("own.p12", "password");

      nodes.add(nodes.database, withCertificate).start(pipeline);

      Nodes.awaitShares(job, "count", 1L, 1L);
    }
  }

  @Test
  @NeedsPostgres
  void listeningBeyondLoopbackNeedsTlsOrLeave() {
    try (Nodes nodes = new Nodes()) {
      assertThatThrownBy(() -> nodes.add(nodes.database, network -> network.boundTo("0.0.0.0:0")))
          .hasMessageContainingAll("0.0.0.0", "withTls", "allowingPlaintext");
    }
  }

  @Test
  void anEmbeddedEngineCannotBeJoinedEvenWithItsNameAndPort(@TempDir Path folder) {
    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(counting());
      Cluster embedded = Cluster.get(Shards.systemOf(Insides.nodeOf(engine)));
      ActorSystem<Void> other =
          ApplicationSystems.start(
              embedded.selfAddress().system(),
              "pekko.cluster.shutdown-after-unsuccessful-join-seed-nodes = 3s");

      Cluster.get(other).joinSeedNodes(List.of(embedded.selfAddress()));

      assertThat(other.getWhenTerminated()).succeedsWithin(PATIENCE);
      assertThat(embedded.state().getMembers()).hasSize(1);
      assertThat(Jobs.catchUp(job)).isEqualTo(Job.Outcome.DRAINED);
    }
  }

  @Test
  @NeedsPostgres
  void anApplicationsClusterNeedsADatabaseAndIsToldOfADowning(@TempDir Path folder) {
    Database database = new Nodes().database;
    ActorSystem<Void> one = ApplicationSystems.start("application", "");
    ActorSystem<Void> other = ApplicationSystems.start("application", "");
    Address seed = Cluster.get(one).selfAddress();
    Cluster.get(one).join(seed);
    try (Engine first = Engine.in(one, database, Settings.defaults())) {
      Job job = first.start(counting());
      Cluster.get(other).joinSeedNodes(List.of(seed));
      assertThatThrownBy(() -> Engine.in(other, folder, Settings.defaults()))
          .hasMessageContainingAll("2 nodes", "Database");
      Engine second = Engine.in(other, database, Settings.defaults());
      Job downed = second.start(counting());
      Nodes.awaitShares(job, "count", 1L, 1L);

      Cluster.get(one).down(Cluster.get(other).selfAddress());

      assertThat(second.termination())
          .failsWithin(PATIENCE)
          .withThrowableThat()
          .withMessageContaining("was downed");
      assertThatThrownBy(downed::await).hasMessageContaining("was downed");
      Nodes.awaitShares(job, "count", 2L);
      Jobs.catchUp(job);
      assertThat(Jobs.query(job, "count", Jobs.COUNT, "a")).contains(2L);
    } finally {
      List.of(one, other).forEach(ActorSystem::terminate);
    }
  }

  private static Path keyStore(Path file) throws IOException {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process process =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-alias",
                "node",
                "-dname",
                "CN=apus",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD)
            .start();
    assertThat(process.onExit().join().exitValue()).isZero();
    return file;
  }

  private static Path trustStore(Path keys, Path file) throws Exception {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry(
        "node", KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()).getCertificate("node"));
    try (OutputStream out = Files.newOutputStream(file)) {
      trusted.store(out, PASSWORD.toCharArray());
    }
    return file;
  }
}
