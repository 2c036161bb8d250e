package dev.apus.jdbc;

import static dev.apus.jdbc.Writers.commit;
import static dev.apus.jdbc.Writers.prepare;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.UnavailableException;
import dev.apus.jdbc.TestDatabase.Stock;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each failure is waited for, rejects one record, or stops the job. */
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class FailuresTest {
  private static final List<Stock> ONE = List.of(new Stock("a", 1));

  @RegisterExtension final Writers writers = new Writers();

  private final TestDatabase database = TestDatabase.postgres().withStock();

  @Test
  void aRevokedRightStopsTheJobAndRejectsNothing() throws Exception {
    String role = newRole();
    JdbcSink<Stock> sink =
        Jdbc.at(urlFor(role, "right")).insert("stock", Stock.class).rejectingTo("refused");
    SinkWriter<Stock, byte[]> writer = writers.open(sink);
    database.query("REVOKE INSERT ON stock FROM " + role);
    assertThatThrownBy(() -> prepare(writer, 1, ONE))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("permission denied for table stock");
    assertThat(database.query("SELECT reason FROM refused")).isEmpty();

    database.query("REVOKE ALL ON apus_marks FROM " + role);
    assertThatThrownBy(() -> writers.open(sink))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("permission denied for table apus_marks");
  }

  @Test
  void aWrongPasswordStopsTheJobAlsoBehindAPool() {
    String url = urlFor(newRole(), "wrong");
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url);
      pool.setInitializationFailTimeout(-1);
      pool.setConnectionTimeout(250);
      for (Jdbc jdbc : List.of(Jdbc.at(url), Jdbc.of(pool))) {
        // The pool says only that it timed out, until its first login has failed.
        await()
            .untilAsserted(
                () ->
                    assertThatThrownBy(() -> writers.open(jdbc.insert("stock", Stock.class)))
                        .isInstanceOf(ApusException.class)
                        .hasMessageContaining("password authentication failed"));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "&sslmode=sometimes",
        "&sslmode=require",
        "&readOnly=true",
        "&options=-c%20default_transaction_read_only=on"
      })
  void aWrongSettingStopsTheJob(String setting) {
    assertThatThrownBy(() -> writers.open(new TestDatabase(database.url() + setting).inserting()))
        .isInstanceOf(ApusException.class);
  }

  @Test
  void aComponentThatNoColumnTakesIsRefusedAtTheStart() {
    record Listed(String itemName, Optional<List<Integer>> amount) {}
    record Nested(Stock itemName) {}
    Jdbc jdbc = Jdbc.at(database.url());
    assertThatThrownBy(() -> writers.open(jdbc.insert("stock", Listed.class)))
        .hasMessageContainingAll("'amount' is a List", "Jdbc.execute");
    assertThatThrownBy(() -> writers.open(jdbc.insert("stock", Nested.class)))
        .hasMessageContaining("'itemName' is a Stock");
  }

  @Test
  void aDurationIsAnIntervalAndAnArrayAnArray() throws Exception {
    record Span(Duration length, int[] parts) {}
    database.query("CREATE TABLE spans (length interval, parts int[])");
    commit(
        writers.open(Jdbc.at(database.url()).insert("spans", Span.class)),
        1,
        List.of(new Span(Duration.ofMillis(-90_000_500), new int[] {1, 2})));
    assertThat(database.query("SELECT concat_ws('|', length, parts) FROM spans"))
        .containsExactly("-25:00:00.5|{1,2}");
  }

  @Test
  void aRecordForWhichTheBinderThrowsIsRefused() throws Exception {
    JdbcSink<String> sink =
        Jdbc.at(database.url())
            .execute(
                "INSERT INTO stock VALUES ('a', ?)",
                Codec.STRING,
                (text, statement) -> statement.setInt(1, Integer.parseInt(text)));
    List<String> texts = List.of("1", "two", "3");
    assertThatThrownBy(() -> prepare(writers.open(sink), 1, texts))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("(two)", "NumberFormatException");
    commit(writers.open(sink.rejectingTo("refused")), 1, texts);
    assertThat(database.stock()).containsExactly("a 1", "a 3");
    assertThat(database.query("SELECT record FROM refused")).containsExactly("two");
  }

  @Test
  void anOutageThatTheBinderMeetsRejectsNoRecord() throws Exception {
    JdbcSink<String> sink =
        Jdbc.at(database.url())
            .execute(
                "INSERT INTO stock VALUES (?, 1)",
                Codec.STRING,
                (text, statement) -> {
                  throw new UncheckedIOException(new ConnectException("Connection refused"));
                })
            .rejectingTo("refused");
    assertThatThrownBy(() -> prepare(writers.open(sink), 1, List.of("a")))
        .isInstanceOf(UnavailableException.class);
    assertThat(database.query("SELECT record FROM refused")).isEmpty();
  }

  /** Of MySQL, MariaDB, PgBouncer, and pools that give no state. */
  @ParameterizedTest
  @CsvSource({
    "HY000, 1205, Lock wait timeout exceeded, WAIT",
    "HY000, 1290, The server is running with the --read-only option, WAIT",
    "08P01, 0, FATAL: SASL authentication failed, STOP",
    "08P01, 0, FATAL: no such database: other, STOP",
    "08P01, 0, FATAL: no more connections allowed (max_client_conn), WAIT",
    "08004, 1040, Too many connections, WAIT",
    "HY000, 3819, Check constraint is violated, REJECT",
    "HY000, 1364, Field has no default value, STOP",
    ", 0, Timeout waiting for idle object, WAIT",
    ", 0, The pool has been closed, STOP"
  })
  void errorsOfOtherServersAreSorted(String state, int code, String text, ErrorHandling verdict) {
    assertThat(ErrorHandling.on(new SQLException(text, state, code))).isEqualTo(verdict);
  }

  private String newRole() {
    String role = "role" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    database.query(
        "CREATE ROLE %1$s LOGIN PASSWORD 'right'; GRANT ALL ON SCHEMA public TO %1$s; GRANT ALL ON stock TO %1$s"
            .formatted(role));
    return role;
  }

  private String urlFor(String role, String password) {
    return database.url().replace("user=apus", "user=" + role + "&password=" + password);
  }
}
