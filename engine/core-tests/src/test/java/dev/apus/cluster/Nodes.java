package dev.apus.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Network;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.codec.Codec;
import dev.apus.localpostgres.FreePorts;
import dev.apus.localpostgres.LocalPostgres;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A cluster whose nodes are all in this JVM, on a database of its own. */
final class Nodes implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  final Database database;

  private final List<Engine> engines = new ArrayList<>();
  private final List<String> addresses = new ArrayList<>();

  Nodes() {
    this(Database.at(LocalPostgres.shared().newDatabase()));
  }

  Nodes(Database database) {
    this.database = database;
  }

  static String freeAddress() {
    return "127.0.0.1:" + FreePorts.next();
  }

  static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.createStatement().execute(sql);
    }
  }

  /** A job whose step "count" has two subtasks, and sees "a" twice. */
  static Pipeline counting() {
    Pipeline pipeline = Pipeline.named("counting").parallelism(2);
    ListSource<String> words = ListSource.following(Codec.STRING).add("p0", List.of("a", "b", "a"));
    Jobs.count(pipeline.source("words", words).keyBy(word -> word, Codec.STRING));
    return pipeline;
  }

  Engine add() {
    return add(database, network -> network);
  }

  Engine add(Database journal, UnaryOperator<Network> options) {
    return add(journal, options, settings -> settings);
  }

  Engine add(UnaryOperator<Settings> settings) {
    return add(database, network -> network, settings);
  }

  /** Joins through the nodes that came before. */
  private Engine add(
      Database journal, UnaryOperator<Network> options, UnaryOperator<Settings> settings) {
    String address = freeAddress();
    Engine engine =
        Engine.clustered(
            journal,
            options.apply(Network.at(address).withSeeds(addresses)),
            settings.apply(Settings.defaults().withLiveKeys(100)));
    addresses.add(address);
    engines.add(engine);
    return engine;
  }

  String addressOf(Engine engine) {
    return addresses.get(engines.indexOf(engine));
  }

  /** Waits until a step's subtasks are shared out like this, whichever node has which share. */
  static void awaitShares(Job job, String step, Long... shares) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () ->
                assertThat(
                        job.status().placement().getOrDefault(step, Map.of()).values().stream()
                            .collect(Collectors.groupingBy(node -> node, Collectors.counting()))
                            .values())
                    .containsExactlyInAnyOrder(shares));
  }

  @Override
  public void close() {
    for (int i = engines.size() - 1; i >= 0; i--) {
      engines.get(i).close();
    }
  }
}
