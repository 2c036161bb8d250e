package dev.apus.internal.persistence.postgres;

import static dev.apus.internal.persistence.postgres.Fixtures.assertFails;
import static dev.apus.internal.persistence.postgres.Fixtures.execute;
import static dev.apus.internal.persistence.postgres.Fixtures.numbers;
import static dev.apus.internal.persistence.postgres.Fixtures.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException.Kind;
import dev.apus.localpostgres.LocalPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which failures of the database are waited for, and which are refusals. */
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class WaitOrStopTest {
  private static final String END_SESSIONS =
      Fixtures.SESSIONS.replace("SELECT 1", "SELECT pg_terminate_backend(pid)");

  @Test
  void aRevokedRightAndADroppedTableAreRefusals() throws SQLException {
    String url = LocalPostgres.shared().newDatabase();
    execute(url, "CREATE ROLE tenant LOGIN PASSWORD 'test'; CREATE SCHEMA AUTHORIZATION tenant");
    try (SharedJournal journal = open(url.replace("user=apus", "user=tenant&password=test"))) {
      Writer writer = new Writer(journal, "a");

      execute(url, "REVOKE INSERT ON tenant.apus_journal FROM tenant");
      assertFails(Kind.REFUSED, "permission denied", () -> writer.append("one", 0));
      execute(url, "GRANT INSERT ON tenant.apus_journal TO tenant");
      assertThat(new Writer(journal, "a").append("one", 0)).isEqualTo(3);

      execute(url, "DROP TABLE tenant.apus_journal");
      assertFails(Kind.REFUSED, "Put them back", () -> new Writer(journal, "a"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "22023, Bind message length too long, REFUSED, 1 GB",
    "XX000, invalid memory alloc request size, REFUSED, 1 GB",
    "26000, prepared statement does not exist, REFUSED, session mode",
    "08P01, SASL authentication failed, REFUSED, password",
    "P0001, something unheard of, REFUSED, Correct that",
    "08P01, query_wait_timeout, UNAVAILABLE, is running",
    "40P01, deadlock detected, UNAVAILABLE, is running",
    "53300, too many clients, UNAVAILABLE, is running",
    "55P03, lock timeout, UNAVAILABLE, is running",
    "57014, statement timeout, UNAVAILABLE, is running"
  })
  void onlyWhatIsKnownToPassIsWaitedFor(String state, String text, Kind kind, String fix) {
    assertFails(
        kind,
        fix,
        () -> {
          throw SqlFailures.ofLedger("a", new SQLException(text, state));
        });
  }

  @Test
  void aChangedPasswordIsWaitedForAWhileAndAskedForAnew() throws SQLException {
    String url = LocalPostgres.shared().newDatabase();
    execute(url, "CREATE ROLE rotated SUPERUSER LOGIN PASSWORD 'old'");
    AtomicReference<String> password = new AtomicReference<>("old");
    String rotated = url.replace("user=apus", "user=rotated&socketTimeout=2");
    try (SharedJournal journal =
        new PostgresProvider().open(rotated, () -> Optional.of(password.get()))) {
      execute(url, "ALTER ROLE rotated PASSWORD 'new';" + END_SESSIONS);

      await().untilAsserted(() -> assertFails(Kind.UNAVAILABLE, "password", journal::identity));
      await().untilAsserted(() -> assertFails(Kind.REFUSED, "password", journal::identity));
      password.set("new");
      assertThat(new Writer(journal, "a").append("one", 0)).isEqualTo(2);
    }
  }

  @Test
  void aServerThatComesBackAsAStandbyIsLeftForThePrimary() throws Exception {
    try (LocalPostgres first = LocalPostgres.start();
        LocalPostgres second = LocalPostgres.start()) {
      String other = second.newDatabase();
      open(other).close();
      String both = first.newDatabase().replace("/db1", "," + other.split("/")[2] + "/db1");
      try (SharedJournal journal = open(both)) {
        new Writer(journal, "before");

        first.put("standby.signal", "");
        first.restart();

        await().ignoreExceptions().until(() -> new Writer(journal, "after").append("one", 0) > 0);
        assertThat(numbers(other, "SELECT count(*) FROM apus_head")).containsExactly(1L);
      }
    }
  }

  @Test
  void aConnectionThatHasBecomeReadOnlyIsNotKept() throws SQLException {
    try (NodeConnections connections =
        NodeConnections.open(LocalPostgres.shared().newDatabase(), Optional::empty)) {
      NodeConnections.ConnectionUse write =
          connection -> Statements.update(connection, "DELETE FROM apus_node");
      connections.perform(
          connection -> Statements.update(connection, "SET default_transaction_read_only = on"));

      assertFails(Kind.UNAVAILABLE, "read-only", () -> connections.perform(write));
      assertThatCode(() -> connections.perform(write)).doesNotThrowAnyException();
    }
  }

  @Test
  void aDatabaseThatHasGoneBackInTimeIsNotContinuedUnasked() throws SQLException {
    String url = LocalPostgres.shared().newDatabase();
    try (SharedJournal journal = open(url)) {
      new Writer(journal, "a").append("lost", 0);
      execute(
          url,
          "DELETE FROM apus_journal WHERE sequence_number = 2; UPDATE apus_head SET highest = 1, last_record = 0");

      assertFails(Kind.DAMAGED, "gone back in time", () -> new Writer(journal, "a"));
    }
    try (SharedJournal journal = open(url)) {
      assertThat(new Writer(journal, "a").append("again", 0)).isEqualTo(3);
    }
  }

  @Test
  void badCertificatesAndAServerThatDoesNotSyncAreRefusals(@TempDir Path folder) throws Exception {
    Identity own = Identity.create(folder.resolve("own.p12"));
    Identity strangers = Identity.create(folder.resolve("strangers.p12"));
    Path trusted = Files.writeString(folder.resolve("own.crt"), own.certificate);
    Path wrong = Files.writeString(folder.resolve("strangers.crt"), strangers.certificate);
    try (LocalPostgres server = LocalPostgres.start()) {
      String url = server.newDatabase();
      server.put("server.crt", own.certificate);
      server.put("server.key", own.key);
      execute(url, "ALTER SYSTEM SET ssl = on");
      execute(url, "ALTER SYSTEM SET fsync = off");
      server.restart();

      for (String tls :
          List.of(
              "verify-ca&sslrootcert=" + wrong,
              "verify-ca&sslrootcert=" + folder.resolve("absent"),
              "verify-full&sslrootcert=" + trusted)) {
        assertFails(Kind.REFUSED, "Correct the certificates", () -> open(url + "&sslmode=" + tls));
      }
      String verified = url + "&sslmode=verify-ca&sslrootcert=" + trusted;
      assertFails(Kind.REFUSED, "fsync = off", () -> open(verified));
      open(verified + "&allowFsyncOff=true").close();
    }
  }

  /** Self-signed, in PEM, and for a host that is not this one. */
  private record Identity(String certificate, String key) {
    private static final String PASSWORD = "only for this test";

    static Identity create(Path file) throws Exception {
      String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
      Process process =
          new ProcessBuilder(
                  keytool,
                  "-genkeypair",
                  "-keyalg",
                  "EC",
                  "-dname",
                  "CN=elsewhere",
                  "-keystore",
                  file.toString(),
                  "-storepass",
                  PASSWORD)
              .start();
      assertThat(process.waitFor()).isZero();
      KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
      return new Identity(
          pem("CERTIFICATE", store.getCertificate("mykey").getEncoded()),
          pem("PRIVATE KEY", store.getKey("mykey", PASSWORD.toCharArray()).getEncoded()));
    }

    private static String pem(String type, byte[] bytes) {
      return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
          .formatted(type, Base64.getMimeEncoder().encodeToString(bytes));
    }
  }
}
