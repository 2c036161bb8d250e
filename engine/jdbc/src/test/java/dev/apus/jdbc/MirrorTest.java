package dev.apus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Change;
import dev.apus.Rank;
import dev.apus.connector.SinkWriter;
import dev.apus.jdbc.TestDatabase.Stock;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class MirrorTest {
  record Seat(String region, long place, String customer) {}

  record Loose(Optional<String> itemName, int amount) {}

  @RegisterExtension final Writers writers = new Writers();

  private TestDatabase database = TestDatabase.postgres();

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "sqlite"})
  void eachKeysLastChangeHolds(String kind, @TempDir Path folder) throws Exception {
    database =
        kind.equals("sqlite") ? new TestDatabase("jdbc:sqlite:" + folder.resolve("db")) : database;
    SinkWriter<Change<?, Stock>, byte[]> writer = writers.open(stock());
    Writers.commit(
        writer, 1, List.of(change("a", null, 1), change("b", null, 2), change("c", null, 3)));
    Writers.commit(
        writer,
        2,
        List.of(
            change("a", 1, null),
            change("a", null, 4),
            change("b", 2, 5),
            change("b", 5, null),
            change("d", null, 6),
            change("d", 6, null)));
    assertThat(database.stock()).containsExactly("a 4", "c 3");
  }

  @Test
  void deletesGoFirstAndEachKindInTheOrderOfItsKeys() throws Exception {
    JdbcSink<Change<?, Stock>> sink = stock();
    database.query(
        """
        CREATE TABLE seen (n serial, what text);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
          $$ BEGIN INSERT INTO seen (what) VALUES (TG_OP || ' ' || coalesce(NEW.item_name, OLD.item_name)); RETURN NULL; END $$;
        CREATE TRIGGER noting AFTER INSERT OR UPDATE OR DELETE ON stock FOR EACH ROW EXECUTE FUNCTION note()""");
    SinkWriter<Change<?, Stock>, byte[]> writer = writers.open(sink);
    Writers.commit(writer, 1, List.of(change("z", null, 1), change("y", null, 1)));
    Writers.commit(
        writer,
        2,
        List.of(
            change("b", null, 1),
            change("z", 1, null),
            change("a", null, 1),
            change("y", 1, null)));
    assertThat(database.query("SELECT what FROM seen ORDER BY n"))
        .containsExactly("INSERT y", "INSERT z", "DELETE y", "DELETE z", "INSERT a", "INSERT b");
  }

  @Test
  void aStagedEpochIsPublishedWholeByTheNextWriter() throws Exception {
    JdbcSink<Change<?, Stock>> sink = stock();
    SinkWriter<Change<?, Stock>, byte[]> first = writers.open(sink);
    Writers.commit(first, 1, List.of(change("a", null, 1)));
    byte[] staged = Writers.prepare(first, 2, List.of(change("a", 1, null), change("b", null, 2)));
    assertThat(database.stock()).containsExactly("a 1");
    first.close();
    writers.open(sink).publish(staged);
    assertThat(database.stock()).containsExactly("b 2");
  }

  @Test
  void aRefusedRowTakesNoOtherChangeWithIt() throws Exception {
    SinkWriter<Change<?, Stock>, byte[]> writer = writers.open(stock().rejectingTo("refused"));
    Writers.commit(writer, 1, List.of(change("a", null, 1)));
    Writers.commit(
        writer,
        2,
        List.of(change("far too long", null, 1), change("a", 1, null), change("b", null, 2)));
    assertThat(database.stock()).containsExactly("b 2");
    assertThat(database.query("SELECT record FROM refused"))
        .singleElement()
        .asString()
        .contains("far too long");
  }

  @Test
  void aKeyOfSeveralColumnsMustBeTheTablesOwn() throws Exception {
    database.query(
        "CREATE TABLE seats (region text, place int, customer text, PRIMARY KEY (region, place))");
    Optional<Seat> seat = Optional.of(new Seat("north", 1, "ada"));
    Change<?, Seat> added = new Change<>(new Rank<>("north", 1), Optional.empty(), seat);
    Jdbc jdbc = Jdbc.at(database.url());
    SinkWriter<Change<?, Seat>, byte[]> writer =
        writers.open(jdbc.mirror("seats", Seat.class, "region", "place"));
    Writers.commit(writer, 1, List.of(added));
    assertThat(database.query("SELECT customer FROM seats")).containsExactly("ada");
    Writers.commit(writer, 2, List.of(new Change<>(added.key(), seat, Optional.empty())));
    assertThat(database.query("SELECT customer FROM seats")).isEmpty();

    assertThatThrownBy(
            () -> writers.open(jdbc.mirror("seats", Seat.class, "customer"), 1, 1).write(added))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("Table.keyBy");
  }

  @Test
  void aKeyThatNoDeleteWouldFindIsRefused() {
    stock();
    SinkWriter<Change<?, Loose>, byte[]> writer =
        writers.open(Jdbc.at(database.url()).mirror("stock", Loose.class, "itemName"));
    assertThatThrownBy(
            () ->
                writer.write(
                    new Change<>(
                        Optional.empty(),
                        Optional.empty(),
                        Optional.of(new Loose(Optional.empty(), 1)))))
        .hasMessageContaining("holds a null");
  }

  private JdbcSink<Change<?, Stock>> stock() {
    database.query("CREATE TABLE stock (item_name varchar(9) PRIMARY KEY, amount int)");
    return Jdbc.at(database.url()).mirror("stock", Stock.class, "itemName");
  }

  private static Change<?, Stock> change(String item, Integer before, Integer after) {
    return new Change<>(
        item,
        Optional.ofNullable(before).map(amount -> new Stock(item, amount)),
        Optional.ofNullable(after).map(amount -> new Stock(item, amount)));
  }
}
