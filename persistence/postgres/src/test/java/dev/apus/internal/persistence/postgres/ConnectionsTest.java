package dev.apus.internal.persistence.postgres;

import static dev.apus.internal.persistence.postgres.Fixtures.assertFails;
import static dev.apus.internal.persistence.postgres.Fixtures.atOnce;
import static dev.apus.internal.persistence.postgres.Fixtures.execute;
import static dev.apus.internal.persistence.postgres.Fixtures.numbers;
import static dev.apus.internal.persistence.postgres.Fixtures.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException.Kind;
import dev.apus.localpostgres.LocalPostgres;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** A journal whose server goes away, hangs, refuses, or has unusual defaults. */
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class ConnectionsTest {
  private final String url = LocalPostgres.shared().newDatabase();

  @Test
  void anOutageIsQuietAndTheFirstClaimAfterItSucceeds() {
    try (LocalPostgres server = LocalPostgres.start();
        SharedJournal journal = open(server.newDatabase())) {
      Writer writer = new Writer(journal, "a");
      writer.append("kept", 0);
      try (Logged logged = new Logged()) {
        server.stop();
        assertFails(Kind.UNAVAILABLE, "PostgreSQL is running", () -> writer.append("lost", 0));
        for (int attempt = 0; attempt < 20; attempt++) {
          assertFails(Kind.UNAVAILABLE, "PostgreSQL is running", () -> new Writer(journal, "a"));
        }
        server.restart();

        assertThat(new Writer(journal, "a").append("next", 0)).isEqualTo(4);
        assertThat(logged.text()).isEmpty();
      }
    }
  }

  @Test
  void aWriteThatCannotEvenBeSentFailsInTimeAndHoldsNothing() throws IOException {
    try (Relay relay = new Relay(url);
        SharedJournal journal = open(relay.url() + "&socketTimeout=2")) {
      Writer writer = new Writer(journal, "a");
      String beyondSocketBuffers = "x".repeat(32 << 20);
      writer.append("kept", 0);
      relay.silence();

      assertFails(
          Kind.UNAVAILABLE, "no answer in 2 s", () -> writer.append(beyondSocketBuffers, 0));
      await().until(() -> journalThreads().noneMatch(ConnectionsTest::isSending));
      await().ignoreExceptions().until(() -> new Writer(journal, "a").append("next", 0) > 2);
    }
  }

  @Test
  void aFullDiskIsNamed() throws SQLException {
    try (SharedJournal journal = open(url)) {
      Writer writer = new Writer(journal, "a");
      execute(
          url,
          """
          CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
          CREATE TRIGGER no_room AFTER INSERT ON apus_journal EXECUTE FUNCTION no_room()""");

      assertFails(Kind.DISK_FULL, "Free some space", () -> writer.append("one", 0));
    }
  }

  @Test
  void aDatabaseThatCannotBeUsedComesWithAFix() throws SQLException {
    execute(
        url,
        "CREATE ROLE visitor LOGIN PASSWORD 'open'; REVOKE CREATE ON SCHEMA public FROM PUBLIC");
    String visitor = url.replace("user=apus", "user=visitor&password=open");

    assertFails(Kind.REFUSED, "may create", () -> open(visitor));
    assertFails(Kind.REFUSED, "Create it first", () -> open(url.replace("?", "_absent?")));
  }

  @Test
  void nodesStartAtOnceWhateverTheDefaultIsolation() throws SQLException {
    execute(
        url,
        "DO 'BEGIN EXECUTE format(''ALTER DATABASE %I SET default_transaction_isolation = serializable'', current_database()); END'");
    List<String> identities =
        atOnce(Collections.<Supplier<String>>nCopies(4, this::identity).stream());

    assertThat(Set.copyOf(identities)).hasSize(1);
  }

  @Test
  void aLedgerThatLostItsHeadIsNotReadAsEmpty() throws SQLException {
    try (SharedJournal journal = open(url)) {
      new Writer(journal, "a").append("one", 0);
      execute(url, "DELETE FROM apus_head");

      assertFails(Kind.DAMAGED, "'a'", () -> journal.read("a", record -> {}));
    }
  }

  @Test
  void manyLedgersShareAFewConnectionsAndClosingEndsEveryThread() throws SQLException {
    SharedJournal journal = open(url);
    List<Writer> writers =
        IntStream.range(0, 24).mapToObj(i -> new Writer(journal, "" + i)).toList();
    Fixtures.<Long>atOnce(writers.stream().map(writer -> () -> writer.append("one", 0)));
    assertThat(numbers(url, Fixtures.SESSIONS)).hasSizeBetween(1, ConnectionPool.SIZE);

    journal.close();

    await().untilAsserted(() -> assertThat(journalThreads()).isEmpty());
    assertFails(Kind.UNAVAILABLE, "closed", () -> writers.get(0).append("late", 0));
    assertFails(Kind.UNAVAILABLE, "closed", () -> journal.range("0"));
  }

  private String identity() {
    try (SharedJournal journal = open(url)) {
      return journal.identity();
    }
  }

  private static Stream<Thread> journalThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("(apus-journal|slick).*"));
  }

  private static boolean isSending(Thread thread) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(EntryStatements.class.getName()));
  }
}
