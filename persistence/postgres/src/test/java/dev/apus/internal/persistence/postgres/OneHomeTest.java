package dev.apus.internal.persistence.postgres;

import static dev.apus.internal.persistence.postgres.Fixtures.assertFails;
import static dev.apus.internal.persistence.postgres.Fixtures.atOnce;
import static dev.apus.internal.persistence.postgres.Fixtures.execute;
import static dev.apus.internal.persistence.postgres.Fixtures.open;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException.Kind;
import dev.apus.localpostgres.LocalPostgres;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Which journal of a database is used, and who has a lease in it. */
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class OneHomeTest {
  private final String url = LocalPostgres.shared().newDatabase();

  @Test
  void aNewSchemaAtTheHeadOfTheSearchPathHidesNothing() throws SQLException {
    store(url, "job/manifest");
    execute(url, "CREATE SCHEMA AUTHORIZATION CURRENT_USER");

    try (SharedJournal journal = open(url)) {
      assertThat(journal.ledgerIds()).containsExactly("job/manifest");
    }
  }

  @Test
  void aJobInAnotherSchemaIsOnlyBegunAgainIfTheUrlNamesOne() throws SQLException {
    execute(url, "CREATE SCHEMA first");
    store(url + "&currentSchema=first", "job/manifest");

    try (SharedJournal unnamed = open(url);
        SharedJournal named = open(url + "&currentSchema=public")) {
      assertFails(Kind.REFUSED, "currentSchema=first", () -> unnamed.requireNotElsewhere("job"));
      unnamed.requireNotElsewhere("jo");
      named.requireNotElsewhere("job");
    }
  }

  @Test
  void aUserWhoCannotSeeTheJournalMakesNoOtherUnasked() throws SQLException {
    execute(
        url,
        "CREATE SCHEMA first; CREATE ROLE heir LOGIN PASSWORD 'test'; CREATE SCHEMA AUTHORIZATION heir");
    store(url + "&currentSchema=first", "job/manifest");
    String heir = url.replace("user=apus", "user=heir&password=test");

    assertFails(Kind.REFUSED, "schema 'first'", () -> open(heir));
    open(heir + "&currentSchema=heir").close();
    open(heir).close();
  }

  @Test
  void ofNodesThatAskForAFreeLeaseAtOnceOneGetsIt() {
    try (SharedJournal journal = open(url)) {
      for (int round = 0; round < 10; round++) {
        String job = "job" + round;
        List<Boolean> taken =
            atOnce(
                IntStream.range(0, 4)
                    .<Supplier<Boolean>>mapToObj(
                        node ->
                            () ->
                                journal.takeLease(
                                    job, "node" + node, Duration.ofMinutes(1), List::isEmpty)));

        assertThat(taken).containsOnlyOnce(true);
      }
    }
  }

  private static void store(String url, String ledger) {
    try (SharedJournal journal = open(url)) {
      new Writer(journal, ledger).append("one", 0);
    }
  }
}
