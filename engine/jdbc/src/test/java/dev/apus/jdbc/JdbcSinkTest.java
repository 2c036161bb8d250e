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
import dev.apus.connector.SinkWriter;
import dev.apus.jdbc.TestDatabase.Stock;
import dev.apus.localpostgres.LocalPostgres;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class JdbcSinkTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  enum Mood {
    GLAD
  }

  record Varied(
      String order,
      Instant seenAt,
      Optional<BigDecimal> price,
      Mood mood,
      String details,
      UUID id,
      byte[] raw) {}

  private static Engine engine;

  @RegisterExtension final Writers writers = new Writers();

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

  /** Each wave is sent at once, so that its records share epochs, and the next waits for it. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUpsertKeepsEachKeysLast(boolean isKeyed) {
    createStockWithHistory();
    Codec<Stock> codec = Codec.ofRecord(Stock.class);
    JdbcSink<Stock> sink = Jdbc.at(url).upsert("stock", Stock.class, "itemName");
    Pipeline pipeline = Pipeline.named(name).parallelism(4);
    if (isKeyed) {
      pipeline.inbox("in", codec).keyBy(Stock::itemName, Codec.STRING).sink("table", sink);
    } else {
      pipeline.inbox("in", codec).sink("table", sink);
    }
    List<Stock> records = shuffledStock(900);
    try (Job job = engine.start(pipeline)) {
      Inbox<Stock> inbox = job.inbox("in", codec);
      for (int from = 0; from < records.size(); from += 300) {
        int to = from + 300;
        records.subList(from, to).forEach(inbox::send);
        await().atMost(PATIENCE).until(() -> query("SELECT 1 FROM history").size() >= to);
      }
      job.catchUp();
      job.await();
    }
    assertAppliedInOrder(records);
    assertThat(query("SELECT 1 FROM history GROUP BY item_name, epoch HAVING count(*) > 1"))
        .as("keys that came twice in an epoch")
        .isNotEmpty();
  }

  /** The first epoch is sent as it is prepared, and the others from what was staged. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUpsertKeepsItsOrderThroughARestartAndPastRefusals(boolean hasRefusals) throws Exception {
    createStockWithHistory();
    JdbcSink<Stock> sink =
        Jdbc.at(url).upsert("stock", Stock.class, "itemName").rejectingTo("refused");
    List<Stock> records = shuffledStock(150);
    SinkWriter<Stock, byte[]> writer = writers.open(sink);
    List<byte[]> staged = new ArrayList<>();
    for (int epoch = 1; epoch <= 3; epoch++) {
      List<Stock> rows = new ArrayList<>(records.subList(50 * (epoch - 1), 50 * epoch));
      if (hasRefusals) {
        rows.add(25, new Stock("k0", -1));
      }
      staged.add(Writers.prepare(writer, epoch, rows));
    }
    writer.publish(staged.get(0));
    writer.publish(staged.get(1));
    writer.close();
    SinkWriter<Stock, byte[]> successor = writers.open(sink);
    for (byte[] epoch : staged) {
      successor.publish(epoch);
    }
    assertAppliedInOrder(records);
    assertThat(query("SELECT 1 FROM refused")).hasSize(hasRefusals ? 3 : 0);
  }

  /** The history shows a reordering that a later record of the key would cover. */
  private void createStockWithHistory() {
    query(
        """
        CREATE TABLE stock (item_name text PRIMARY KEY, amount int CHECK (amount >= 0));
        CREATE TABLE history (place serial, epoch bigint, item_name text, amount int);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO history VALUES (DEFAULT, txid_current(), NEW.item_name, NEW.amount); RETURN NULL; END';
        CREATE TRIGGER note AFTER INSERT OR UPDATE ON stock FOR EACH ROW EXECUTE FUNCTION note()""");
  }

  /** The amounts differ, and no sorting gives their order. */
  private static List<Stock> shuffledStock(int count) {
    Random random = new Random(1);
    List<Stock> records = new ArrayList<>();
    for (int amount = 0; amount < count; amount++) {
      records.add(new Stock("k" + random.nextInt(10), amount));
    }
    Collections.shuffle(records, random);
    return records;
  }

  private void assertAppliedInOrder(List<Stock> records) {
    Map<String, List<String>> byKey = new TreeMap<>();
    for (Stock record : records) {
      byKey
          .computeIfAbsent(record.itemName(), key -> new ArrayList<>())
          .add(record.itemName() + " " + record.amount());
    }
    assertThat(query("SELECT item_name || ' ' || amount FROM history ORDER BY item_name, place"))
        .isEqualTo(byKey.values().stream().flatMap(List::stream).toList());
    assertThat(stock())
        .isEqualTo(byKey.values().stream().map(rows -> rows.get(rows.size() - 1)).toList());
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
    SinkWriter<Integer, byte[]> stale = writers.open(sink, 1, 0);
    SinkWriter<Integer, byte[]> slower = writers.open(sink, 1, 0);
    byte[] staged = Writers.prepare(stale, 9, List.of(5));
    writers.open(sink, 1, 0).publish(staged);
    stale.publish(staged);
    Writers.commit(writers.open(sink, 2, 0), 1, List.of(10));
    stale.publish(staged);
    assertThatThrownBy(() -> slower.publish(staged)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> Writers.prepare(stale, 10, List.of(1)))
        .isInstanceOf(IllegalStateException.class);
    assertThat(stock()).containsExactly("a 15");
  }

  @Test
  void anInboxFeedsAnUpsertInOrderWhateverTheParallelism() {
    query("CREATE TABLE stock (item_name text PRIMARY KEY, amount int)");
    Codec<Stock> codec = Codec.ofRecord(Stock.class);
    Pipeline pipeline = Pipeline.named(name).parallelism(4);
    pipeline
        .inbox("in", codec)
        .sink("table", Jdbc.at(url).upsert("stock", Stock.class, "itemName"));
    try (Job job = engine.start(pipeline)) {
      for (int i = 0; i < 150; i++) {
        job.inbox("in", codec).send(new Stock("k" + i / 3, i % 3)).toCompletableFuture().join();
      }
      job.catchUp();
      job.await();
    }
    assertThat(stock()).hasSize(50).allMatch(row -> row.endsWith(" 2"));
  }

  /** A sequence counts the statements, since no rollback takes it back. */
  @Test
  void anUpsertStaysABatchWhenTheDriverRewritesIt() throws Exception {
    query(
        """
        CREATE TABLE stock (item_name text PRIMARY KEY, amount int);
        CREATE SEQUENCE statements;
        CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM nextval(''statements''); RETURN NULL; END';
        CREATE TRIGGER tally BEFORE INSERT ON stock EXECUTE FUNCTION tally()""");
    Writers.commit(
        writers.open(
            Jdbc.at(url + "&reWriteBatchedInserts=true").upsert("stock", Stock.class, "itemName")),
        1,
        IntStream.range(0, 1000).mapToObj(i -> new Stock("k" + i % 2, i)).toList());
    assertThat(stock()).containsExactly("k0 998", "k1 999");
    assertThat(query("SELECT last_value FROM statements")).containsExactly("2");
  }

  @Test
  void correctingTheCodeGetsPastARefusedRecordEvenOfADeferredConstraint() {
    query("CREATE TABLE stock (item_name text UNIQUE DEFERRABLE INITIALLY DEFERRED, amount int)");
    query("INSERT INTO stock VALUES ('a', 0)");
    assertThatThrownBy(() -> runNaming("a")).hasMessageContaining("refuses a record");
    runNaming("b");
    assertThat(stock()).containsExactly("a 0", "b 1");
  }

  private void runNaming(String item) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .inbox("in", Codec.INT)
        .map("name", Codec.ofRecord(Stock.class), amount -> new Stock(item, amount))
        .sink("table", Jdbc.at(url).insert("stock", Stock.class));
    try (Job job = engine.start(pipeline)) {
      job.inbox("in", Codec.INT).send(1, "test", 1).toCompletableFuture().join();
      job.catchUp();
      job.await();
    }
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
    return new TestDatabase(url).stock();
  }

  private List<String> query(String sql) {
    return new TestDatabase(url).query(sql);
  }
}
