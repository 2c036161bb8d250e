package dev.apus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.localpostgres.LocalPostgres;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class JdbcSinkTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  enum Mood {
    GLAD
  }

  record Stock(String itemName, int amount) {}

  record Varied(
      String order,
      Instant seenAt,
      Optional<BigDecimal> price,
      Mood mood,
      String details,
      UUID id,
      byte[] raw) {}

  private static Engine engine;

  private final String name = "job-" + UUID.randomUUID();
  private String url = LocalPostgres.shared().newDatabase();

  @BeforeAll
  static void start(@TempDir Path folder) {
    engine = Engine.embedded(folder);
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @Test
  void valuesAreBoundAndNeverPartOfTheStatement() {
    query(
        "CREATE TYPE mood AS ENUM ('GLAD'); CREATE TABLE \"Odd one\" (\"order\" text, seen_at timestamptz, price numeric, mood mood, details jsonb, id uuid, raw bytea)");
    String text = "'); DROP TABLE apus_marks; -- ?";
    run(
        Jdbc.at(url).insert("\"Odd one\"", Varied.class),
        Varied.class,
        new Varied(
            text,
            Instant.ofEpochSecond(86_400),
            Optional.empty(),
            Mood.GLAD,
            "{\"a\": 1}",
            new UUID(0, 1),
            new byte[] {1}));
    assertThat(
            query(
                "SELECT concat_ws('|', \"order\", extract(epoch FROM seen_at)::int, price IS NULL, mood, details -> 'a', right(id::text, 2), raw) FROM \"Odd one\""))
        .containsExactly(text + "|86400|t|GLAD|1|01|\\x01");
    assertThatThrownBy(() -> Jdbc.at(url).insert("a; DROP TABLE b", Stock.class))
        .hasMessageContaining("not the name of a table");
  }

  @Test
  void anUpsertKeepsEachKeysLast() {
    query("CREATE TABLE stock (item_name text PRIMARY KEY, amount int)");
    run(
        Jdbc.at(url).upsert("stock", Stock.class, "itemName"),
        Stock.class,
        new Stock("a", 1),
        new Stock("b", 2),
        new Stock("a", 3));
    assertThat(stock()).containsExactly("a 3", "b 2");
  }

  @Test
  void anEpochIsAppliedOnceWhoeverPublishesIt() throws Exception {
    query("CREATE TABLE stock (item_name text, amount int); INSERT INTO stock VALUES ('a', 0)");
    JdbcSink<Integer> sink =
        Jdbc.at(url)
            .execute(
                "UPDATE stock SET amount = amount + ?",
                Codec.INT,
                (more, statement) -> statement.setInt(1, more));
    SinkWriter<Integer, byte[]> stale = sink.open(new Context(1));
    stale.write(5);
    byte[] staged = stale.prepare(9);
    SinkWriter<Integer, byte[]> successor = sink.open(new Context(1));
    successor.publish(staged);
    stale.publish(staged);
    SinkWriter<Integer, byte[]> rescaled = sink.open(new Context(2));
    rescaled.write(10);
    rescaled.publish(rescaled.prepare(1));
    stale.publish(staged);
    for (SinkWriter<Integer, byte[]> writer : List.of(stale, successor, rescaled)) {
      writer.close();
    }
    assertThat(stock()).containsExactly("a 15");
  }

  @Test
  void aRefusedRecordFailsTheJobWithItsPositionUntilItHasAPlace() {
    query(
        "CREATE TABLE stock (item_name text UNIQUE DEFERRABLE INITIALLY DEFERRED, amount int CHECK (amount > 0))");
    JdbcSink<Stock> sink = Jdbc.at(url).insert("stock", Stock.class);
    Stock[] records = {
      new Stock("a", 1),
      new Stock("b", -1),
      new Stock("c\0", 1),
      new Stock("a", 2),
      new Stock("d", 4)
    };
    assertThatThrownBy(() -> run(sink, Stock.class, records))
        .hasMessageContainingAll("inbox:2", "amount=-1", "check constraint", "rejectingTo");

    run(sink.rejectingTo("refused"), Stock.class, records);

    assertThat(stock()).containsExactly("a 1", "d 4");
    assertThat(query("SELECT source_partition || ':' || source_offset FROM refused ORDER BY 1"))
        .containsExactly("inbox:2", "inbox:3", "inbox:4");
  }

  @Test
  void aMissingTableOrColumnIsNamed() {
    JdbcSink<Stock> sink = Jdbc.at(url).insert("stock", Stock.class);
    assertThatThrownBy(() -> run(sink, Stock.class))
        .hasMessageContaining("\"stock\" does not exist");
    query("CREATE TABLE stock (item text, amount int)");
    assertThatThrownBy(() -> run(sink, Stock.class))
        .hasMessageContainingAll("itemName", "item, amount");
    assertThatThrownBy(
            () ->
                run(
                    Jdbc.at("jdbc:other:?password=s3cret").insert("stock", Stock.class),
                    Stock.class))
        .hasMessageContaining("no driver")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aDatabaseThatIsDownIsWaitedForAndShown() {
    try (LocalPostgres postgres = LocalPostgres.start()) {
      url = postgres.newDatabase();
      query("CREATE TABLE stock (item_name text, amount int)");
      try (Job job =
          engine.start(pipeline(Jdbc.at(url).insert("stock", Stock.class), Stock.class))) {
        Inbox<Stock> inbox = job.inbox("in", Codec.ofRecord(Stock.class));
        inbox.send(new Stock("a", 1));
        await().atMost(PATIENCE).until(() -> !stock().isEmpty());
        postgres.stop();
        inbox.send(new Stock("b", 2)).toCompletableFuture().join();
        await()
            .atMost(PATIENCE)
            .until(() -> job.status().outages().toString().contains("unavailable"));
        postgres.restart();
        job.catchUp();
        job.await();
        assertThat(job.status().outages()).isEmpty();
      }
      assertThat(stock()).containsExactly("a 1", "b 2");
    }
  }

  private <R extends Record> Pipeline pipeline(Sink<R, ?> sink, Class<R> type) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline.inbox("in", Codec.ofRecord(type)).sink("table", sink);
    return pipeline;
  }

  @SafeVarargs
  private <R extends Record> void run(Sink<R, ?> sink, Class<R> type, R... records) {
    try (Job job = engine.start(pipeline(sink, type))) {
      for (int i = 0; i < records.length; i++) {
        job.inbox("in", Codec.ofRecord(type))
            .send(records[i], "test", i + 1)
            .toCompletableFuture()
            .join();
      }
      job.catchUp();
      job.await();
    }
  }

  private List<String> stock() {
    return query("SELECT item_name || ' ' || amount FROM stock ORDER BY 1");
  }

  private List<String> query(String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      List<String> rows = new ArrayList<>();
      for (ResultSet found = statement.execute(sql) ? statement.getResultSet() : null;
          found != null && found.next(); ) {
        rows.add(found.getString(1));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private record Context(
      String job,
      String jobId,
      String step,
      int generation,
      int subtask,
      int parallelism,
      long claim,
      String id,
      Optional<Position> position)
      implements SinkContext {
    Context(int generation) {
      this("job", "id", "table", generation, 0, 1, 1, "", Optional.empty());
    }
  }
}
