package dev.apus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Change;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Restore;
import dev.apus.codec.Codec;
import dev.apus.jdbc.TestDatabase.Stock;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that are backed up, go on, and are then restored into another state folder. */
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class RestoredTablesTest {
  private static final Codec<Stock> STOCK = Codec.ofRecord(Stock.class);
  private static final Stock A = new Stock("a", 1);
  private static final Stock B = new Stock("b", 2);
  private static final Stock C = new Stock("c", 3);

  @TempDir Path folder;

  private TestDatabase database = TestDatabase.postgres();

  @Test
  void insertsComeAgainAndNoneIsMissing() {
    database.withStock();
    lose(writing(database.inserting()), List.of(A), List.of(B));

    goOn("restored", writing(database.inserting()), B, C);

    assertThat(database.stock()).containsOnly("a 1", "b 2", "c 3").endsWith("b 2", "b 2", "c 3");
  }

  @Test
  void anInsertThatComesAgainUnderAUniqueIndexGoesOnAsAnUpsertOrWithRejects() {
    withUniqueStock();
    lose(writing(database.inserting()), List.of(A), List.of(B));
    restoreInto("other");

    assertThatThrownBy(() -> goOn("restored", writing(database.inserting()), B))
        .hasMessageContainingAll("duplicate key", "After a restore", "Jdbc.upsert");
    goOn("restored", writing(Jdbc.at(database.url()).upsert("stock", Stock.class, "itemName")), C);
    assertThat(database.stock()).containsExactly("a 1", "b 2", "c 3");

    goOn("other", writing(database.inserting().rejectingTo("repeats")), B, new Stock("d", 4));
    assertThat(database.stock()).containsExactly("a 1", "b 2", "c 3", "d 4");
    assertThat(database.query("SELECT record FROM repeats")).contains(B.toString());
  }

  @Test
  void aMirrorEndsUpEqualToItsTable() {
    withUniqueStock();
    lose(mirroring(), List.of(A, B), List.of(new Stock("a", 9), new Stock("b", 0), C));
    assertThat(database.stock()).containsExactly("a 9", "c 3");

    goOn("restored", mirroring(), new Stock("d", 4));
    assertThat(database.stock()).containsExactly("a 1", "b 2", "d 4");
    goOn("restored", mirroring(), new Stock("a", 0));
    assertThat(database.stock()).containsExactly("b 2", "d 4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "sqlite", "h2"})
  void aTableIsNotEmptiedIfThatWouldCostRowsOfAnother(String kind) throws Exception {
    if (!kind.equals("postgres")) {
      database = new TestDatabase("jdbc:" + kind + ":" + folder.resolve("db"));
    }
    database.query("CREATE TABLE stock (item_name varchar(9) PRIMARY KEY, amount int)");
    database.query(
        "CREATE TABLE notes (item varchar(9) REFERENCES stock (item_name) ON DELETE CASCADE)");
    database.query("INSERT INTO stock VALUES ('a', 1)");
    database.query("INSERT INTO notes VALUES ('a')");

    assertThatThrownBy(() -> Writers.clear(mirrorIn("Stock")))
        .message()
        .containsIgnoringCase("delete or change rows of notes");
    assertThat(database.query("SELECT item FROM notes")).containsExactly("a");

    database.query("DROP TABLE notes");
    Writers.clear(mirrorIn("Stock"));
    assertThat(database.stock()).isEmpty();
  }

  @Test
  void aForeignKeyThatHoldsARowIsNamed() {
    withUniqueStock();
    database.query(
        """
        CREATE TABLE notes (item varchar(9) REFERENCES stock (item_name));
        INSERT INTO stock VALUES ('a', 1), ('b', 2);
        INSERT INTO notes VALUES ('a')""");

    assertThatThrownBy(() -> Writers.clear(mirrorIn("public.\"stock\"")))
        .hasMessageContainingAll("notes_item_fkey", "Drop that constraint");
    assertThat(database.stock()).hasSize(2);
  }

  @Test
  void onlyAMirrorIsEmptied() {
    database.withStock().query("INSERT INTO stock VALUES ('a', 1)");

    assertThatThrownBy(() -> Writers.clear(database.inserting()))
        .hasMessageContaining("only Jdbc.mirror");
    assertThat(database.stock()).hasSize(1);
  }

  private void withUniqueStock() {
    database.withStock().query("CREATE UNIQUE INDEX ON stock (item_name)");
  }

  private void lose(Pipeline pipeline, List<Stock> backedUp, List<Stock> since) {
    try (Engine engine = Engine.embedded(folder.resolve("lost"));
        Job job = engine.start(pipeline)) {
      send(job, backedUp);
      await().until(() -> database.stock().size() == backedUp.size());
      job.backUp(folder.resolve("backups")).toCompletableFuture().join();
      send(job, since);
      job.catchUp();
      job.await();
    }
    restoreInto("restored");
  }

  private void restoreInto(String state) {
    Restore.from(folder.resolve("backups")).into(folder.resolve(state));
  }

  private void goOn(String state, Pipeline pipeline, Stock... input) {
    try (Engine engine = Engine.embedded(folder.resolve(state));
        Job job = engine.start(pipeline)) {
      send(job, List.of(input));
      job.catchUp();
      job.await();
    }
  }

  private static void send(Job job, List<Stock> input) {
    input.forEach(stock -> job.inbox("in", STOCK).send(stock).toCompletableFuture().join());
  }

  private static Pipeline writing(JdbcSink<Stock> sink) {
    Pipeline pipeline = Pipeline.named("stock").parallelism(1);
    pipeline.inbox("in", STOCK).sink("out", sink);
    return pipeline;
  }

  private Pipeline mirroring() {
    Pipeline pipeline = Pipeline.named("stock").parallelism(2);
    pipeline
        .inbox("in", STOCK)
        .keyBy(Stock::itemName, Codec.STRING)
        .toTable("latest", stock -> stock.amount() == 0)
        .mirror("out", mirrorIn("stock"));
    return pipeline;
  }

  private JdbcSink<Change<?, Stock>> mirrorIn(String table) {
    return Jdbc.at(database.url()).mirror(table, Stock.class, "itemName");
  }
}
