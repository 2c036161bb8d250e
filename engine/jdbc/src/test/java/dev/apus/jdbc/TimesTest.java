package dev.apus.jdbc;

import static dev.apus.jdbc.Writers.commit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a time becomes in a column depends on no zone but UTC. */
@Isolated
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class TimesTest {
  record Moment(Instant a, Instant b, Instant c, Instant d) {}

  record Others(OffsetDateTime a, ZonedDateTime b, LocalDateTime c, LocalDateTime d, LocalDate e) {}

  private static final TimeZone USUAL = TimeZone.getDefault();

  /** In Berlin it is the next day. */
  private static final Instant LATE = Instant.parse("2024-10-26T23:30:00Z");

  /** Berlin's clocks skip it. */
  private static final LocalDateTime SKIPPED = LocalDateTime.parse("2024-03-31T02:30");

  @RegisterExtension final Writers writers = new Writers();

  @BeforeAll
  static void moveToBerlin() {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
  }

  @AfterAll
  static void moveBack() {
    TimeZone.setDefault(USUAL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "h2"})
  void everyKindOfTimeIsUtcInEveryKindOfColumn(String product, @TempDir Path folder)
      throws Exception {
    TestDatabase database =
        product.equals("h2")
            ? new TestDatabase("jdbc:h2:" + folder.resolve("db") + ";TIME ZONE=Asia/Tokyo")
            : TestDatabase.postgres();
    database.query(
        """
        CREATE TABLE moment (a timestamp, b timestamp with time zone, c date, d time);
        CREATE TABLE others (a timestamp, b timestamp, c timestamp, d timestamp with time zone, e timestamp with time zone)""");
    Jdbc jdbc = Jdbc.at(database.url());
    commit(
        writers.open(jdbc.insert("moment", Moment.class)),
        1,
        List.of(new Moment(LATE, LATE, LATE, LATE)));
    commit(
        writers.open(jdbc.insert("others", Others.class)),
        2,
        List.of(
            new Others(
                LATE.atOffset(ZoneOffset.ofHours(-7)),
                LATE.atZone(ZoneId.of("Asia/Kolkata")),
                SKIPPED,
                SKIPPED,
                SKIPPED.toLocalDate())));

    assertThat(
            database.query(
                "SELECT concat_ws('|', a, b = TIMESTAMP WITH TIME ZONE '2024-10-26 23:30:00+00', c, d) FROM moment"))
        .singleElement()
        .asString()
        .matches("2024-10-26 23:30:00\\|(t|TRUE)\\|2024-10-26\\|23:30:00");
    assertThat(
            database.query(
                """
                SELECT concat_ws('|', a, b, c) FROM others
                WHERE d = TIMESTAMP WITH TIME ZONE '2024-03-31 02:30:00+00'
                  AND e = TIMESTAMP WITH TIME ZONE '2024-03-31 00:00:00+00'"""))
        .containsExactly("2024-10-26 23:30:00|2024-10-26 23:30:00|2024-03-31 02:30:00");
  }

  @Test
  void sqliteKeepsTheWholeTimeAsText(@TempDir Path folder) throws Exception {
    TestDatabase database = new TestDatabase("jdbc:sqlite:" + folder.resolve("db"));
    database.query("CREATE TABLE moment (a timestamp, b datetime, c date, d text)");
    commit(
        writers.open(Jdbc.at(database.url()).insert("moment", Moment.class)),
        1,
        List.of(new Moment(LATE, LATE, LATE, LATE)));
    assertThat(database.query("SELECT a FROM moment WHERE a = b AND a = c AND a = d"))
        .containsExactly("2024-10-26T23:30Z");
  }

  @Test
  void soItIsInAStatementOfTheUsersAndInText() throws Exception {
    TestDatabase database = TestDatabase.postgres();
    database.query("CREATE TABLE hours (a timestamp, b text)");
    JdbcSink<Instant> sink =
        Jdbc.at(database.url())
            .execute(
                "INSERT INTO hours VALUES (?, ?)",
                Codec.INSTANT,
                (time, statement) -> {
                  statement.setObject(1, time.atOffset(ZoneOffset.UTC));
                  statement.setObject(2, time.atOffset(ZoneOffset.UTC));
                });
    commit(writers.open(sink), 1, List.of(LATE));
    assertThat(database.query("SELECT a || '|' || b FROM hours"))
        .containsExactly("2024-10-26 23:30:00|2024-10-26 23:30:00+00");
  }
}
