package dev.apus.cluster;

import static dev.apus.cluster.Nodes.PATIENCE;
import static dev.apus.cluster.Nodes.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.codec.Codec;
import dev.apus.localpostgres.LocalPostgres;
import dev.apus.support.Jobs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job in a database runs in one place, and stops when that database refuses it. */
@NeedsPostgres
class HomeTest {
  private static final String RUNNING = "is running already";

  private final String url = LocalPostgres.shared().newDatabase();

  @Test
  void straysAreRefusedAndTheClusterIsUndisturbed(@TempDir Path folder) {
    try (Nodes cluster = new Nodes(Database.at(url));
        Nodes rival = new Nodes(Database.at(url));
        Engine lone = lone(url)) {
      Job job = cluster.add().start(counting("live"));
      cluster.add().start(counting("live"));

      Stream.<Runnable>of(
              () -> lone.start(counting("live")),
              () -> rival.add().start(counting("live")),
              () -> lone.saveCopy("live", folder.resolve("copy")))
          .parallel()
          .forEach(stray -> assertThatThrownBy(stray::run).hasMessageContaining(RUNNING));

      assertThat(countOneMore(lone.start(counting("other")))).isEqualTo(1);
      assertThat(countOneMore(job)).isEqualTo(1);
      assertThat(job.status().lastFailure()).isEmpty();
    }
  }

  @Test
  void ofTwoThatStartAtOnceOneRunsAndTheOtherCanFollowIt() {
    try (Engine one = lone(url);
        Engine other = lone(url)) {
      List<Engine> engines = List.of(one, other);
      List<CompletableFuture<Job>> starts =
          engines.stream()
              .map(
                  engine ->
                      CompletableFuture.supplyAsync(
                          () -> engine.start(counting("live")), work -> new Thread(work).start()))
              .toList();
      assertThatThrownBy(CompletableFuture.allOf(starts.get(0), starts.get(1))::join)
          .hasMessageContaining(RUNNING);
      int loser = starts.get(0).isCompletedExceptionally() ? 0 : 1;

      try (Job job = starts.get(1 - loser).join()) {
        assertThat(countOneMore(job)).isEqualTo(1);
      }
      assertThat(countOneMore(engines.get(loser).start(counting("live")))).isEqualTo(2);
    }
  }

  @Test
  void aJobInAnotherSchemaDoesNotBeginAgain() throws SQLException {
    execute(url, "CREATE SCHEMA first");
    try (Engine engine = lone(url + "&currentSchema=first")) {
      engine.start(counting("live"));
    }
    try (Engine engine = lone(url)) {
      assertThatThrownBy(() -> engine.start(counting("live")))
          .hasMessageContaining("currentSchema=first");
    }
  }

  @Test
  void aNewPasswordIsPickedUpAndARevokedRightStopsTheJobUntilItIsGranted(@TempDir Path folder)
      throws Exception {
    execute(url, "CREATE ROLE keeper LOGIN PASSWORD 'old'; CREATE SCHEMA AUTHORIZATION keeper");
    Path password = Files.writeString(folder.resolve("password"), "old");
    Database database =
        Database.at(url.replace("user=apus", "user=keeper")).withPasswordFile(password);
    try (Engine engine = Engine.embedded(database, Settings.defaults())) {
      try (Job job = engine.start(counting("live"))) {
        execute(
            url,
            "ALTER ROLE keeper PASSWORD 'new'; SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'keeper'");
        Files.writeString(password, "new");
        assertThat(send(job)).succeedsWithin(PATIENCE);

        execute(url, "REVOKE INSERT ON keeper.apus_journal FROM keeper");
        assertThat(send(job)).failsWithin(PATIENCE);
        assertThatThrownBy(job::await).hasMessageContaining("permission denied");
      }

      execute(url, "GRANT INSERT ON keeper.apus_journal TO keeper");
      Job job = engine.start(counting("live"));
      assertThat(countOneMore(job)).isEqualTo(2);
    }
  }

  @Test
  void anIdleJobThatMayNotRenewItsLeaseStops() throws SQLException {
    try (Engine engine = lone(url)) {
      Job job = engine.start(counting("live"));

      execute(url, "DROP TABLE apus_node");

      assertThatThrownBy(job::await).hasMessageContainingAll("apus_node", "Put them back");
    }
  }

  private static Engine lone(String url) {
    return Engine.embedded(Database.at(url), Settings.defaults());
  }

  private static Pipeline counting(String name) {
    Pipeline pipeline = Pipeline.named(name).parallelism(2);
    Jobs.count(pipeline.inbox("words", Codec.STRING).keyBy(word -> word, Codec.STRING));
    return pipeline;
  }

  private static CompletionStage<Void> send(Job job) {
    return job.inbox("words", Codec.STRING).send("a");
  }

  private static long countOneMore(Job job) {
    assertThat(send(job)).succeedsWithin(PATIENCE);
    Jobs.catchUp(job);
    return Jobs.query(job, "count", Jobs.COUNT, "a").orElseThrow();
  }
}
