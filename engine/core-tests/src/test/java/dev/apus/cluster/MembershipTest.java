package dev.apus.cluster;

import static dev.apus.cluster.Nodes.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Network;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.codec.Codec;
import dev.apus.localpostgres.LocalPostgres;
import dev.apus.localpostgres.Switchboard;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.support.Collector;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nodes that come and go, and jobs that change hands. */
@NeedsPostgres
class MembershipTest {
  private static final ReducingSpec<Long> SUM = States.reducing("sum", Codec.LONG, Long::sum);

  record Summand(int key, long value) {}

  private static final Codec<Summand> NUMBER = Codec.ofRecord(Summand.class);

  private final Nodes nodes = new Nodes();
  private final ListSource<Summand> numbers = ListSource.following(NUMBER);
  private final Results<Summand> sums = new Results<>(NUMBER);

  @AfterEach
  void stop() {
    nodes.close();
  }

  @Test
  void j11EachKeyKeepsItsOrderWhileOneNodeJoinsAndAnotherLeaves() {
    Engine oldest = nodes.add();
    oldest.start(summing());
    Job stays = nodes.add().start(summing());
    Nodes.awaitShares(stays, "sum", 3L, 3L);
    CompletableFuture<Void> changes =
        CompletableFuture.runAsync(
            () -> {
              nodes.add().start(summing());
              Nodes.awaitShares(stays, "sum", 2L, 2L, 2L);
              oldest.close();
            });
    for (long value = 1; value <= 1000; value++) {
      long next = value;
      numbers.add("p0", IntStream.range(0, 20).mapToObj(key -> new Summand(key, next)).toList());
      if (value % 5 == 0 && !changes.isDone()) {
        await()
            .atMost(PATIENCE)
            .pollInterval(Duration.ofMillis(20))
            .until(() -> sums.size() == 20 * next);
      }
    }
    changes.join();
    Nodes.awaitShares(stays, "sum", 3L, 3L);
    Jobs.catchUp(stays);

    List<Long> expected =
        LongStream.rangeClosed(1, 1000).map(n -> n * (n + 1) / 2).boxed().toList();
    Map<Integer, List<Long>> byKey =
        sums.records().stream()
            .collect(
                Collectors.groupingBy(
                    Summand::key, Collectors.mapping(Summand::value, Collectors.toList())));
    assertThat(byKey.values()).hasSize(20).containsOnly(expected);
    assertThat(Jobs.query(stays, "sum", SUM, 7)).contains(500_500L);
  }

  @Test
  void j8OfTwoEnginesThatRunOneJobForWantOfLeasesTheFirstStops() throws SQLException {
    String url = LocalPostgres.shared().newDatabase();
    try (Engine one = Engine.embedded(Database.at(url), Settings.defaults());
        Engine other = Engine.embedded(Database.at(url), Settings.defaults())) {
      Nodes.execute(
          url,
          """
          CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
          CREATE TRIGGER lose BEFORE INSERT ON apus_node FOR EACH ROW EXECUTE FUNCTION lose()""");
      Job ousted = one.start(summing());
      Nodes.awaitShares(ousted, "sum", 6L);
      Job owner = other.start(summing());
      Nodes.awaitShares(owner, "numbers", 6L);
      numbers.add("p0", List.of(new Summand(0, 1), new Summand(0, 2), new Summand(0, 3)));
      assertThatThrownBy(ousted::await).hasMessageContaining("has a new owner");
      Jobs.catchUp(owner);
      assertThat(Jobs.query(owner, "sum", SUM, 0)).contains(6L);
      assertThat(sums.records()).extracting(Summand::value).containsExactly(1L, 3L, 6L);
    }
  }

  @Test
  void aDrainedJobMovesFromAFolderWithWhatWaitsInItsLogs(@TempDir Path folder) {
    Pipeline pipeline = Pipeline.named("moved").parallelism(2);
    Jobs.count(pipeline.inbox("words", Codec.STRING).keyBy(word -> word, Codec.STRING))
        .subscription("counts");
    try (Engine embedded = Engine.embedded(folder)) {
      Job job = embedded.start(pipeline);
      Inbox<String> words = job.inbox("words", Codec.STRING);
      words.send("a", "producer", 1).toCompletableFuture().join();
      Jobs.catchUp(job);
      words.send("a", "producer", 2).toCompletableFuture().join();
    }

    nodes.database.moveIn(folder, "moved");

    assertThatThrownBy(() -> nodes.database.moveIn(folder, "moved"))
        .hasMessageContaining("already");
    assertThatThrownBy(() -> new Nodes().database.moveIn(folder, "moved"))
        .hasMessageContaining("to another database");
    try (Engine embedded = Engine.embedded(folder)) {
      assertThatThrownBy(() -> embedded.start(pipeline))
          .hasMessageContainingAll("has been moved", "--journal", "moved.moved");
    }
    Job job = nodes.add().start(pipeline.parallelism(3));
    Collector<Long> counts = Collector.on(job.subscription("counts", Codec.LONG), 9, any -> true);
    job.inbox("words", Codec.STRING).send("a", "producer", 2);
    job.inbox("words", Codec.STRING).send("a", "producer", 3).toCompletableFuture().join();
    Jobs.catchUp(job);
    assertThat(counts.ended).succeedsWithin(PATIENCE);
    assertThat(counts.awaitValues(3)).containsExactly(1L, 2L, 3L);
  }

  @Test
  void sendsAndResultsOutliveARestartOfTheDatabase() {
    Pipeline pipeline = Pipeline.named("patient").parallelism(2);
    Jobs.count(pipeline.inbox("words", Codec.STRING).keyBy(word -> word, Codec.STRING))
        .subscription("counts");
    try (LocalPostgres postgres = LocalPostgres.start();
        Engine engine = Engine.embedded(Database.at(postgres.newDatabase()), Settings.defaults())) {
      Job job = engine.start(pipeline);
      Inbox<String> words = job.inbox("words", Codec.STRING);
      Collector<Long> counts =
          Collector.on(job.subscription("counts", Codec.LONG), 99, any -> true);
      words.send("a");
      counts.awaitValues(1);
      postgres.stop();
      CompletionStage<Void> sent = words.send("a");
      await().atMost(PATIENCE).until(() -> job.status().outages().toString().contains("database"));
      postgres.restart();
      assertThat(sent).succeedsWithin(PATIENCE);
      await().atMost(PATIENCE).until(() -> job.status().outages().isEmpty());
      words.send("a").toCompletableFuture().join();
      Jobs.catchUp(job);
      assertThat(counts.ended).succeedsWithin(PATIENCE);
      assertThat(counts.awaitValues(3).stream().distinct()).containsExactly(1L, 2L, 3L);
    }
  }

  @Test
  void aFirstSeedThatCannotReachItsClusterFoundsNoRival() {
    String first = Nodes.freeAddress();
    List<String> seeds = List.of(first, Nodes.freeAddress());
    Network alone = Network.at(first).withSeeds(seeds).withJoinTimeout(Duration.ofSeconds(7));
    Engine founder = Engine.clustered(nodes.database, Network.at(first), Settings.defaults());
    Job job = nodes.add(nodes.database, network -> network.withSeeds(seeds)).start(summing());
    founder.close();

    assertThatThrownBy(() -> Engine.clustered(nodes.database, alone, Settings.defaults()))
        .hasMessageContaining("has not been let into a cluster");
    assertThat(Jobs.catchUp(job)).isEqualTo(Job.Outcome.DRAINED);
  }

  @Test
  void aNodeThatAloneLosesTheDatabaseGivesItsWorkUp() throws SQLException {
    String url = LocalPostgres.shared().newDatabase();
    try (Nodes cluster = new Nodes(Database.at(url));
        Connection admin = DriverManager.getConnection(url)) {
      admin.createStatement().execute("CREATE ROLE unlucky SUPERUSER LOGIN PASSWORD 'test'");
      Database barred = Database.at(url.replace("user=apus", "user=unlucky&password=test"));
      cluster.add(barred, network -> network).start(summing());
      Job job = cluster.add().start(summing());
      Nodes.awaitShares(job, "sum", 3L, 3L);

      admin.createStatement().execute("ALTER ROLE unlucky NOLOGIN");
      admin
          .createStatement()
          .execute(
              "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'unlucky'");
      numbers.add("p0", IntStream.range(0, 20).mapToObj(key -> new Summand(key, 1)).toList());

      Nodes.awaitShares(job, "sum", 6L);
      Jobs.catchUp(job);
      assertThat(sums.records()).hasSize(20).allMatch(sum -> sum.value() == 1);
    }
  }

  @Test
  void aNodeWhoseDatabaseFallsSilentGivesItsWorkUp() throws IOException {
    LocalPostgres postgres = LocalPostgres.shared();
    String url = postgres.newDatabase();
    try (Switchboard network = new Switchboard();
        Nodes cluster = new Nodes(Database.at(url))) {
      int unlucky = network.addNode();
      int line = network.addDatabaseLine(unlucky, postgres.port());
      Database behindLine = Database.at(url.replace(":" + postgres.port() + "/", ":" + line + "/"));
      cluster.add(behindLine, own -> own).start(summing());
      Job job = cluster.add().start(summing());
      Nodes.awaitShares(job, "sum", 3L, 3L);

      network.cutFromDatabase(Set.of(unlucky));
      try {
        Nodes.awaitShares(job, "sum", 6L);
      } finally {
        network.mend();
      }
      numbers.add("p0", IntStream.range(0, 20).mapToObj(key -> new Summand(key, 1)).toList());
      Jobs.catchUp(job);
      assertThat(sums.records()).hasSize(20).allMatch(sum -> sum.value() == 1);
    }
  }

  private Pipeline summing() {
    Pipeline pipeline = Pipeline.named("summing").parallelism(6);
    pipeline
        .source("numbers", numbers)
        .keyBy(Summand::key, Codec.INT)
        .transform(
            "sum",
            NUMBER,
            (context, out) -> {
              ReducingState<Long> sum = context.register(SUM);
              return number -> out.emit(new Summand(number.key(), sum.add(number.value())));
            })
        .sink("sums", sums.sink());
    return pipeline;
  }
}
