package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.connector.Sinks;
import dev.apus.sql.Query;
import dev.apus.sql.Sql;
import dev.apus.sql.SqlInput;
import dev.apus.testkit.PipelineDriver;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be run is refused while the pipeline is built, in words that lead to the fix. */
class MistakesTest {
  record Flight(String carrier, long delay, Optional<String> gate, Instant ts) {}

  private final Pipeline pipeline = Pipeline.named("flights");
  private final SourceStream<Flight> source =
      pipeline.source("flights", ListSource.empty(Flight.class));
  private final Sql sql = Sql.of(pipeline);
  private final SqlInput flights = sql.register("flights", source);

  @Test
  void anUnknownColumnGivesItsPlaceAndTheColumnsThatExist() {
    assertRefused(
        () -> plan("SELECT carrier,\n       dealy\nFROM flights"),
        "line 2",
        "column 8",
        "dealy",
        "delay",
        "gate");
  }

  @Test
  void anUnknownTableGivesItsPlaceAndTheTablesThatExist() {
    assertRefused(() -> plan("SELECT *\nFROM planes"), "line 2", "column 6", "planes", "flights");
  }

  /** In each query the mistake is on the second line, where a tilde stands for the line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT carrier FROM flights~WHERE delay > > 1 | column 1
          SELECT~frobnicate(delay) FROM flights | frobnicate
          SELECT COUNT(*),~carrier FROM flights | carrier
          SELECT~delay FROM flights a, flights b | ambiguous
          SELECT carrier FROM flights~WHERE SUM(delay) > 1 | aggregate
          SELECT~ts * 2 FROM flights | *
          SELECT~RAND() FROM flights | RAND
          SELECT carrier FROM flights~WHERE ts < CURRENT_TIMESTAMP | CURRENT_TIMESTAMP
          SELECT carrier FROM flights~WHERE delay > ? | parameter
          SELECT COUNT(*) FROM flights~GROUP BY TUMBLE(ts, INTERVAL '1' HOUR) | TUMBLE
          ~WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r | RECURSIVE
          SELECT * FROM~flights MATCH_RECOGNIZE (ORDER BY ts MEASURES a.delay AS d PATTERN (a) DEFINE a AS delay > 0) | MATCH_RECOGNIZE
          ~DELETE FROM flights | DELETE
          ~SELECT ts + INTERVAL '0.0005' SECOND FROM flights | interval
          ~SELECT DATE_TRUNC('fortnight', ts) FROM flights | fortnight
          ~SELECT (SELECT MAX(f.delay) FROM flights g) FROM flights f | enclosing
          SELECT * FROM~TABLE(TUMBLE(TABLE flights, DESCRIPTOR(ts), INTERVAL '0' SECOND)) | TUMBLE
          SELECT * FROM~TABLE(TUMBLE(TABLE flights, DESCRIPTOR(delay), INTERVAL '1' SECOND)) | TUMBLE
          """)
  void aRefusalNamesTheLineAndTheConstruct(String text, String construct) {
    assertRefused(() -> plan(text.replace('~', '\n')), "line 2", construct);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"month", "value", "year", "day", "user", "count", "date", "time", "order"})
  void aColumnNamedAsAKeywordWorksOrSaysToQuoteIt(String name) {
    InputTable table = InputTable.of("t", name + " BIGINT").with(Rows.of(3), Rows.of(3));
    String text = "SELECT %1$s, SUM(%1$s) FROM t WHERE %1$s > 0 GROUP BY %1$s";
    String quoted = '"' + name + '"';

    try {
      assertThat(QueryRun.answer(text.formatted(name), table)).containsExactly(Rows.of(3, 6));
    } catch (ApusException e) {
      assertThat(e).hasMessageContaining("quote");
      assertThat(QueryRun.answer(text.formatted(quoted), table)).containsExactly(Rows.of(3, 6));
    }
  }

  @Test
  void aRefusalNamesEachPlaceThatItMayBeAbout() {
    String text =
        """
        SELECT a.delay FROM flights a JOIN flights b ON a.carrier = b.carrier
        LEFT JOIN flights c
        ON c.delay IN (SELECT delay FROM flights)""";

    assertRefused(() -> plan(text), "line 1, column 46", "line 3, column 1");
  }

  @Test
  void aComponentOfAnotherTypeIsRefused() {
    record Wrong(long carrier) {}

    assertRefused(
        () -> sql.query("q", "SELECT carrier FROM flights").toStream(Wrong.class),
        "carrier",
        "long");
  }

  @Test
  void aComponentThatWouldLoseAFractionIsRefused() {
    record Mean(String carrier, long mean) {}
    Query query =
        sql.query("q", "SELECT carrier, AVG(delay) AS mean FROM flights GROUP BY carrier");

    assertRefused(() -> query.toChanges(Mean.class), "mean", "double");
  }

  @Test
  void aComponentTooSmallForItsColumnIsRefused() {
    record Small(int delay) {}

    assertRefused(
        () -> sql.query("q", "SELECT delay FROM flights").toStream(Small.class), "delay", "Long");
  }

  @Test
  void aComponentWithoutAColumnIsRefused() {
    record Wider(String carrier, long distance) {}

    assertRefused(
        () -> sql.query("q", "SELECT carrier, delay FROM flights").toStream(Wider.class),
        "distance",
        "delay");
  }

  @Test
  void aComponentThatCannotHoldNullIsRefused() {
    record Gate(String gate) {}

    assertRefused(
        () -> sql.query("q", "SELECT gate FROM flights").toStream(Gate.class), "gate", "Optional");
  }

  @Test
  void aChangingResultIsNoStream() {
    assertRefused(() -> sql.query("q", "SELECT COUNT(*) FROM flights").toRows(), "Changes");
  }

  @Test
  void aKeyMustBeAColumnOfItsType() {
    String text = "SELECT * FROM flights";

    assertRefused(
        () -> sql.query("a", text).toTable(Flight.class, String.class, "plane"),
        "plane",
        "carrier");
    assertRefused(
        () -> sql.query("b", text).toTable(Flight.class, Long.class, "carrier"), "carrier", "Long");
  }

  @Test
  void aFunctionIsRefusedOnAnotherType() {
    sql.function("twice", Long.class, Long.class, number -> 2 * number);

    assertRefused(() -> plan("SELECT twice(ts) FROM flights"), "line 1", "twice");
  }

  @Test
  void anUnknownPrimaryKeyIsRefused() {
    assertRefused(thenPlan(() -> flights.primaryKey("plane")), "plane", "carrier");
  }

  @Test
  void aTimeThatIsNoTimestampIsRefused() {
    assertRefused(thenPlan(() -> flights.time("carrier")), "carrier");
  }

  @Test
  void aFlagOfDeletesThatIsNoBooleanIsRefused() {
    assertRefused(
        thenPlan(() -> flights.primaryKey("carrier").deletedWhen("delay")), "delay", "boolean");
  }

  @Test
  void aTimeOnAStreamWithoutWatermarksIsRefused() {
    flights.time("ts");

    assertRefused(
        () ->
            plan(
                """
                SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE flights, DESCRIPTOR(ts), INTERVAL '1' HOUR))
                GROUP BY window_start, window_end"""),
        "watermarks");
  }

  @Test
  void aNameIsRegisteredOnce() {
    assertRefused(() -> sql.register("FLIGHTS", source), "flights");
  }

  @Test
  void aQueryHasOneResult() {
    Query query = sql.query("delays", "SELECT delay FROM flights");
    query.toRows();

    assertRefused(query::toRowCounts, "delays");
  }

  private Runnable thenPlan(Runnable declaration) {
    return () -> {
      declaration.run();
      plan("SELECT * FROM flights");
    };
  }

  private void plan(String text) {
    sql.query("q", text).toRowChanges().sink("out", Sinks.discarding());
    PipelineDriver.start(pipeline).close();
  }

  private static void assertRefused(Runnable build, String... words) {
    assertThatThrownBy(build::run)
        .isInstanceOf(ApusException.class)
        .message()
        .satisfies(
            message ->
                Arrays.stream(words)
                    .forEach(word -> assertThat(message).containsIgnoringCase(word)));
  }
}
