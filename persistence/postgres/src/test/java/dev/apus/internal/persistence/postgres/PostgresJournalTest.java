package dev.apus.internal.persistence.postgres;

import static dev.apus.internal.persistence.postgres.Fixtures.assertFails;
import static dev.apus.internal.persistence.postgres.Fixtures.atOnce;
import static dev.apus.internal.persistence.postgres.Fixtures.execute;
import static dev.apus.internal.persistence.postgres.Fixtures.numbers;
import static dev.apus.internal.persistence.postgres.Fixtures.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.internal.persistence.EmbeddedJournal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.LedgerFeed;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalException.Kind;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.localpostgres.LocalPostgres;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class PostgresJournalTest {
  private final String url = LocalPostgres.shared().newDatabase();
  private final SharedJournal journal = open(url);

  @AfterEach
  void close() {
    journal.close();
  }

  @Test
  void aStaleWriterIsRefusedEvenWhereItsNumberHasBeenCleanedAway() throws SQLException {
    Writer stale = new Writer(journal, "a");
    stale.append("one", 0);
    Writer owner = new Writer(journal, "a");
    owner.append("two", 0);
    owner.append("three", 5);
    await()
        .until(() -> numbers(url, "SELECT sequence_number FROM apus_journal").equals(List.of(5L)));

    assertFails(Kind.FENCED, "another writer", () -> stale.append("late", 0));
    assertThat(texts("a")).containsExactly("three");

    owner.ask(new Ledger.Erase());
    assertThat(journal.ledgerIds()).isEmpty();
    try (Connection connection = DriverManager.getConnection(url)) {
      assertThatThrownBy(() -> insert(connection, "a", 7, 1, "stale"))
          .hasMessageContaining("was refused");
    }
  }

  @Test
  void j7AWriteThatWasHeldUpUntilAfterATakeoverIsRefused() throws SQLException {
    Writer first = new Writer(journal, "total");
    first.append("5", 0);
    // Triggers fire in the order of their names, so this holds a write before the fence sees it.
    execute(
        url,
        """
        CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS
          'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';
        CREATE TRIGGER a_hold BEFORE INSERT ON apus_journal FOR EACH ROW
          WHEN (substring(NEW.event_payload FROM 32) = '+1') EXECUTE FUNCTION hold()""");
    CompletableFuture<Long> held;
    try (Connection holder = DriverManager.getConnection(url)) {
      Statements.update(holder, "SELECT pg_advisory_lock(7)");
      held = CompletableFuture.supplyAsync(() -> first.append("+1", 0));
      await().until(() -> !numbers(url, "SELECT 1 FROM pg_locks WHERE NOT granted").isEmpty());
      try (SharedJournal otherNode = open(url)) {
        new Writer(otherNode, "total").append("+10", 0);
      }
    }

    assertThatThrownBy(held::join).hasMessageContaining("taken over by another writer");
    assertThat(texts("total")).containsExactly("5", "+10");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void j6AnOpenTransactionHidesAndStallsNothing(boolean commits) throws SQLException {
    new Writer(journal, "a");
    Writer b = new Writer(journal, "b");
    try (Connection a = DriverManager.getConnection(url)) {
      a.setAutoCommit(false);
      insert(a, "a", 2, 1, "41");
      b.append("42", 0);
      assertThat(List.of(texts("a"), texts("b"))).containsExactly(List.of(), List.of("42"));
      if (commits) {
        a.commit();
      } else {
        a.rollback();
      }
    }
    assertThat(List.of(texts("a"), texts("b")))
        .containsExactly(commits ? List.of("41") : List.of(), List.of("42"));
  }

  @Test
  void aClientThatFreezesInMidWriteDoesNotKeepItsSuccessorOut() throws SQLException {
    new Writer(journal, "a");
    try (Connection connection = new Server(url, Optional::empty).connect()) {
      connection.setAutoCommit(false);
      insert(connection, "a", 2, 1, "never committed");

      new Writer(journal, "a").append("next", 0);
    }
    assertThat(texts("a")).containsExactly("next");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE apus_journal SET event_payload = set_byte(event_payload, 32, 0) WHERE sequence_number = 3",
        "DELETE FROM apus_journal WHERE sequence_number = 2",
        "DELETE FROM apus_journal WHERE sequence_number = 4",
        "UPDATE apus_journal SET event_payload = substring(event_payload FOR 20) WHERE sequence_number = 3",
        "UPDATE apus_journal SET event_payload = '' WHERE sequence_number = 3",
        "UPDATE apus_head SET keep_from = 9",
        "DELETE FROM apus_head"
      })
  void damageIsNeverSkipped(String damage) throws SQLException {
    Writer writer = new Writer(journal, "a");
    Stream.of("one", "two", "three").forEach(text -> writer.append(text, 0));
    execute(url, damage);
    assertFails(Kind.DAMAGED, "'a' is damaged", () -> journal.read("a", record -> {}));
    assertFails(
        Kind.DAMAGED, "'a' is damaged", () -> new Writer(journal, "a").ask(new Ledger.ReadMore()));
  }

  @Test
  void aDamagedVersionOfTheTablesIsNamed() throws SQLException {
    for (String damage :
        List.of(
            "UPDATE apus_schema SET version = -3",
            "UPDATE apus_schema SET version = 0",
            "DELETE FROM apus_schema",
            "INSERT INTO apus_schema VALUES (1, 'one'), (1, 'other')")) {
      execute(url, damage);
      assertFails(Kind.DAMAGED, "apus_schema", () -> open(url));
      assertFails(Kind.DAMAGED, "apus_schema", journal::identity);
    }
  }

  @Test
  void pagesAreBoundedBySizeAndALargeRecordIsWhole() {
    Writer writer = new Writer(journal, "a");
    String large = "x".repeat(20 << 20);
    Stream.of("one", large, "three").forEach(text -> writer.append(text, 0));

    assertThat(journal.fetch("a", 1, 4, 1000).toCompletableFuture().join())
        .extracting(JournalEntry::sequence)
        .containsExactly(1L, 2L, 3L);
    assertThat(texts("a").equals(List.of("one", large, "three"))).isTrue();

    writer.append("four", 4);
    assertThatThrownBy(journal.fetch("a", 3, 5, 1000).toCompletableFuture()::join)
        .hasMessageContaining("was released");
  }

  @Test
  void commitsAreSynchronousWhateverTheDatabaseSays() throws SQLException {
    execute(
        url,
        "DO 'BEGIN EXECUTE format(''ALTER DATABASE %I SET synchronous_commit = off'', current_database()); END'");
    try (Connection connection = new Server(url, Optional::empty).connect()) {
      List<String> setting =
          Statements.query(connection, row -> row.getString(1), "SHOW synchronous_commit");
      assertThat(setting).containsExactly("on");
    }
  }

  @Test
  void nodesThatStartAtOnceMakeOneSetOfTablesAndANewerOneIsRefused() throws SQLException {
    String empty = LocalPostgres.shared().newDatabase();
    List<SharedJournal> journals =
        atOnce(Collections.<Supplier<SharedJournal>>nCopies(4, () -> open(empty)).stream());
    assertThat(journals.stream().map(SharedJournal::identity).distinct())
        .hasSize(1)
        .doesNotContain(journal.identity());
    journals.forEach(SharedJournal::close);

    execute(url, "UPDATE apus_schema SET version = 2");
    assertThatThrownBy(() -> open(url)).hasMessageContaining("upgrade Apus");
  }

  @Test
  void aPasswordIsUsedAndNeverShown() throws SQLException {
    execute(
        url,
        "CREATE ROLE guarded LOGIN PASSWORD 'right-s3cret'; CREATE SCHEMA guarded AUTHORIZATION guarded");
    String guarded = url.replace("user=apus", "currentSchema=guarded&user=guarded");
    try (SharedJournal own =
        new PostgresProvider().open(guarded, () -> Optional.of("right-s3cret"))) {
      new Writer(own, "a").append("one", 0);
      assertThat(own.config().root().render()).doesNotContain("s3cret");
      assertThat(journal.ledgerIds()).as("the ledgers of another schema").isEmpty();
    }
    assertThatThrownBy(() -> open(guarded)).hasMessageContaining("APUS_JOURNAL_PASSWORD");
    for (String wrong :
        List.of(
            guarded + "&password=s3cret",
            guarded + "&password=%s3cret",
            guarded + "&password=a&s3cret",
            guarded.replace("?", ";password=s3cret?"),
            guarded.replace("//", "//guarded:s3cret@"))) {
      assertThatThrownBy(() -> open(wrong))
          .isInstanceOf(JournalException.class)
          .satisfies(
              failure -> assertThat(Throwables.getStackTrace(failure)).doesNotContain("s3cret"));
    }
  }

  @Test
  void ledgersAreCopiedWithTheirNumbersAllOrNone(@TempDir Path folder) {
    try (EmbeddedJournal embedded = EmbeddedJournal.open(folder)) {
      Writer writer = new Writer(embedded, "a");
      writer.append("released", 0);
      writer.append("kept", 3);
      new Writer(embedded, "a").append("later", 0);
      new Writer(embedded, "taken").append("one", 0);
      new Writer(journal, "taken");

      assertThatThrownBy(() -> journal.add(LedgerFeed.of(embedded, List.of("a", "taken"))))
          .hasMessageContaining("has been used");
      assertThat(journal.ledgerIds()).isEmpty();

      journal.add(LedgerFeed.of(embedded, List.of("a")));
      assertThat(journal.range("a")).isEqualTo(embedded.range("a"));
    }
    assertThat(new Writer(journal, "a").append("new", 0)).isEqualTo(7);
    assertThat(texts("a")).containsExactly("kept", "later", "new");
  }

  @Test
  void closingFreesConnectionsAndSpillStores() {
    new Writer(journal, "a");
    SpillStore spill = journal.newSpillStore();
    spill.put(new byte[] {1}, new byte[] {2});
    assertThat(spill.get(new byte[] {1})).containsExactly(2);

    journal.close();

    assertFails(Kind.UNAVAILABLE, "closed", () -> spill.get(new byte[] {1}));
    await().until(() -> numbers(url, Fixtures.SESSIONS).isEmpty());
  }

  private List<String> texts(String id) {
    List<String> texts = new ArrayList<>();
    journal.read(id, record -> texts.add(new String(record.payload(), StandardCharsets.UTF_8)));
    return texts;
  }

  private static void insert(
      Connection connection, String id, long sequence, long claimant, String text)
      throws SQLException {
    byte[] payload = text.getBytes(StandardCharsets.UTF_8);
    EntryStatements.insert(
        connection,
        id,
        new JournalEntry(JournalEntry.Kind.RECORD, sequence, claimant, 0, false, payload));
  }
}
