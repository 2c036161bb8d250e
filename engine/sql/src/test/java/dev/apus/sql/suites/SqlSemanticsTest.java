package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.sql.Row;
import dev.apus.testkit.TestSettings;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules that hold for every query. */
class SqlSemanticsTest {
  private static final InputTable GROWING = InputTable.of("t", "id BIGINT, n BIGINT");
  private static final InputTable CHANGING = GROWING.keyedBy("id");
  private static final InputTable WITH_NULLS =
      GROWING.with(Rows.of(1, null), Rows.of(2, 7), Rows.of(3, null), Rows.of(4, 5));

  @Test
  void nullsSortLastAscendingAndFirstDescending() {
    assertThat(QueryRun.answer("SELECT id FROM t ORDER BY n, id", WITH_NULLS))
        .containsExactly(Rows.of(4), Rows.of(2), Rows.of(1), Rows.of(3));
    assertThat(QueryRun.answer("SELECT id FROM t ORDER BY n DESC, id LIMIT 3", WITH_NULLS))
        .containsExactly(Rows.of(1), Rows.of(3), Rows.of(2));
  }

  @Test
  void unquotedNamesIgnoreCase() {
    InputTable flights = InputTable.of("Flights", "depDelay BIGINT").with(Rows.of(3));

    assertThat(
            QueryRun.answer(
                "select F.DEPDELAY, depdelay + 1, \"depDelay\" + 2 from FLIGHTS f", flights))
        .containsExactly(Rows.of(3, 4, 5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT COUNT(*) FROM (SELECT 'row 2' AS row FROM t) WHERE row = 'row 2' | 4
          SELECT pi + unknown + user FROM (SELECT id AS pi, id AS unknown, id AS user FROM t) WHERE pi = 2 | 6
          SELECT MAX(COALESCE(id * 4, '9')) FROM t | 16
          SELECT id FROM t ORDER BY id LIMIT 9223372036854775807 OFFSET 3 | 4
          SELECT id FROM t WHERE id IN (1.5, 2.0) | 2
          SELECT CASE (SELECT u.id FROM t u ORDER BY u.id DESC LIMIT 1) WHEN 1 THEN 7 WHEN 4 THEN 8 END | 8
          """)
  void wordsTextAndLimitsAreReadAsMeant(String text, long answer) {
    assertThat(QueryRun.answer(text, WITH_NULLS)).containsExactly(Rows.of(answer));
  }

  @Test
  void ofVersionsWithOneTimeTheLaterHoldsWithoutEventTimeToo() {
    InputTable prices = InputTable.of("p", "id BIGINT, n BIGINT, price BIGINT");
    String text = "SELECT price FROM t ASOF JOIN p MATCH_CONDITION t.n >= p.n ON t.id = p.id";

    try (QueryRun run = QueryRun.start(text, CHANGING, prices)) {
      run.send(prices, 1, 5, 10).send(CHANGING, 1, 7, false).send(prices, 1, 5, 9);

      assertThat(run.rows()).containsExactly(Rows.of(9));
    }
  }

  @Test
  void theAverageOfIntegersHasAFraction() {
    assertThat(QueryRun.answer("SELECT AVG(id), SUM(id) / COUNT(*) FROM t", WITH_NULLS))
        .containsExactly(Rows.of(2.5, 2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT COUNT(*) FROM (SELECT x FROM t GROUP BY x) | 1
          SELECT COUNT(*) FROM (SELECT DISTINCT d, x FROM t) | 1
          SELECT COUNT(DISTINCT d) + COUNT(DISTINCT x) FROM t | 2
          SELECT COUNT(*) FROM t a JOIN t b ON a.x = b.x AND a.d = b.d | 4
          SELECT COUNT(*) FROM t a JOIN t b ON a.d * 2 = b.n | 4
          SELECT COUNT(*) FROM t a JOIN t b ON a.x = b.n - 5 | 4
          SELECT COUNT(*) FROM (SELECT d FROM t EXCEPT SELECT 2.500) | 0
          SELECT MAX(r) FROM (SELECT RANK() OVER (ORDER BY x, d) AS r FROM t) | 1
          SELECT MIN(c) FROM (SELECT COUNT(*) OVER (PARTITION BY x, d) AS c FROM t) | 2
          """)
  void equalNumbersAreEqualKeys(String text, long expected) {
    InputTable numbers =
        InputTable.of("t", "d DECIMAL, x DOUBLE, n BIGINT")
            .with(Rows.of(new BigDecimal("2.5"), 0.0, 5), Rows.of(new BigDecimal("2.50"), -0.0, 5));

    try (QueryRun run = QueryRun.start(text, numbers)) {
      assertThat(run.sendAll().finish()).containsExactly(Rows.of(expected));
    }
  }

  @Test
  void equalNumbersAreOnePrimaryKey() {
    InputTable prices = InputTable.of("t", "price DECIMAL, n BIGINT").keyedBy("price");
    try (QueryRun run = QueryRun.start("SELECT n FROM t", prices)) {
      run.send(prices, new BigDecimal("2.5"), 1, false)
          .send(prices, new BigDecimal("2.50"), 2, false);

      assertThat(run.rows()).containsExactly(Rows.of(2));
    }
  }

  @Test
  void nullsFormOneGroup() {
    assertThat(QueryRun.answer("SELECT n, COUNT(*), COUNT(n) FROM t GROUP BY n", WITH_NULLS))
        .containsExactlyInAnyOrder(Rows.of(null, 2, 0), Rows.of(7, 1, 1), Rows.of(5, 1, 1));
  }

  @Test
  void nullsNeverJoin() {
    assertThat(QueryRun.answer("SELECT a.id, b.id FROM t a LEFT JOIN t b ON a.n = b.n", WITH_NULLS))
        .containsExactlyInAnyOrder(
            Rows.of(1, null), Rows.of(2, 2), Rows.of(3, null), Rows.of(4, 4));
  }

  @Test
  void notInFollowsANullThatComesAndGoes() {
    InputTable banned = InputTable.of("banned", "id BIGINT, n BIGINT").keyedBy("id");
    try (QueryRun run =
        QueryRun.start(
            "SELECT id FROM t WHERE n NOT IN (SELECT n FROM banned)", WITH_NULLS, banned)) {
      assertThat(run.sendAll().rows()).hasSize(4);
      assertThat(run.send(banned, 1, 7, false).rows()).containsExactly(Rows.of(4));
      assertThat(run.send(banned, 2, null, false).rows()).isEmpty();
      assertThat(run.send(banned, 2, null, true).rows()).containsExactly(Rows.of(4));
    }
  }

  @Test
  void anAggregateWithoutGroupsAlwaysHasOneRow() {
    String text = "SELECT COUNT(*), SUM(n), MAX(n), AVG(n) FROM t";
    Row ofNothing = Rows.of(0, null, null, null);

    assertThat(QueryRun.answer(text, GROWING)).containsExactly(ofNothing);
    try (QueryRun run = QueryRun.start(text, CHANGING)) {
      assertThat(run.rows()).containsExactly(ofNothing);
      assertThat(run.send(CHANGING, 1, 4, false).rows()).containsExactly(Rows.of(1, 4, 4, 4.0));
      assertThat(run.send(CHANGING, 1, 4, true).rows()).containsExactly(ofNothing);
      assertThat(run.finish()).containsExactly(ofNothing);
    }
  }

  @Test
  void aSumOfDoublesDoesNotDrift() {
    InputTable reals = InputTable.of("t", "id BIGINT, x DOUBLE").keyedBy("id");
    try (QueryRun run = QueryRun.start("SELECT SUM(x) FROM t", reals)) {
      run.send(reals, 1, 0.1, false).send(reals, 2, 1e18, false).send(reals, 3, Double.NaN, false);

      assertThat(run.send(reals, 2, 0.0, true).send(reals, 3, 0.0, true).rows())
          .containsExactly(Rows.of(0.1));
    }
  }

  @Test
  void anErrorOnRowsThatOnlyGrowFailsTheJobAtOnce() {
    try (QueryRun run = QueryRun.start("SELECT 10 / n FROM t", GROWING)) {
      assertThatThrownBy(() -> run.send(GROWING, 1, 0))
          .isInstanceOf(ApusException.class)
          .message()
          .containsIgnoringCase("division by zero");
    }
  }

  /** Each query fails while the second row has the bad value, and has the answer when it is 2. */
  static Stream<Failing> failing() {
    return Stream.of(
        new Failing("SELECT MIN(10 / n) FROM t", 0, "division by zero", 5),
        new Failing("SELECT id FROM t WHERE 10 / n = 5", 0, "division by zero", 2),
        new Failing("SELECT 12 / SUM(n) FROM t", -1, "division by zero", 4),
        new Failing(
            "SELECT b.id FROM t a JOIN t b ON a.id < b.id AND a.n * 10 / b.n = 5",
            0,
            "division by zero",
            2),
        new Failing("SELECT SUM(n) FROM t", Long.MAX_VALUE, "out of range", 3),
        new Failing(
            "SELECT MAX(s) FROM (SELECT SUM(n) OVER (ORDER BY id) AS s FROM t)",
            Long.MAX_VALUE,
            "out of range",
            3),
        new Failing("SELECT (SELECT id FROM t WHERE n = 1)", 1, "more than one", 1));
  }

  record Failing(String text, long bad, String error, long answer) {}

  @ParameterizedTest
  @MethodSource("failing")
  void anErrorThatIsGoneOnceTheInputHasSettledDoesNotCount(Failing test) {
    try (QueryRun run = QueryRun.start(test.text(), CHANGING)) {
      run.send(CHANGING, 1, 1, false)
          .send(CHANGING, 2, test.bad(), false)
          .send(CHANGING, 2, 2, false);

      assertThat(run.finish()).containsExactly(Rows.of(test.answer()));
    }
  }

  @ParameterizedTest
  @MethodSource("failing")
  void anErrorThatIsStillThereFailsTheJobAtTheEnd(Failing test) {
    try (QueryRun run = QueryRun.start(test.text(), CHANGING)) {
      run.send(CHANGING, 1, 1, false).send(CHANGING, 2, test.bad(), false);

      assertThatThrownBy(run.driver::endInput)
          .isInstanceOf(ApusException.class)
          .message()
          .containsIgnoringCase(test.error());
    }
  }

  @Test
  void anErrorThatHasStoodForLongFailsReadsUntilItsRowIsMended() {
    try (QueryRun run = QueryRun.start("SELECT 10 / n FROM t", CHANGING)) {
      run.send(CHANGING, 1, 0, false).driver.advanceClock(Duration.ofSeconds(11));
      assertThatThrownBy(run::read)
          .isInstanceOf(ApusException.class)
          .message()
          .containsIgnoringCase("division by zero");

      assertThat(run.send(CHANGING, 1, 5, false).read()).containsExactly(Rows.of(2));
    }
  }

  @Test
  void anErrorFailsReadsOnceTheJobHasDrained() {
    try (QueryRun run = QueryRun.start("SELECT 10 / n FROM t", CHANGING)) {
      run.send(CHANGING, 1, 0, false).driver.job().drainAndWait();

      assertThatThrownBy(run::read)
          .isInstanceOf(ApusException.class)
          .message()
          .containsIgnoringCase("division by zero");
    }
  }

  @Test
  void aGuardKeepsAnErrorFromHappening() {
    InputTable table = GROWING.with(Rows.of(1, 0), Rows.of(2, 5));

    assertThat(QueryRun.answer("SELECT CASE WHEN n <> 0 THEN 10 / n END FROM t", table))
        .containsExactlyInAnyOrder(Rows.of(new Object[] {null}), Rows.of(2));
    assertThat(
            QueryRun.answer(
                "SELECT q FROM (SELECT 10 / n AS q FROM t WHERE n <> 0) WHERE q > 1", table))
        .containsExactly(Rows.of(2));
  }

  @Test
  void aChangeReachesEveryRowOfAHotJoinKey() {
    int count = 20_000;
    InputTable shops = InputTable.of("shops", "id BIGINT, rate BIGINT").keyedBy("id");
    InputTable sales =
        InputTable.of("sales", "id BIGINT, shop BIGINT")
            .with(IntStream.rangeClosed(1, count).mapToObj(id -> Rows.of(id, 1)).toList());
    String text =
        "SELECT COUNT(*), COUNT(rate), SUM(sales.id * rate) FROM sales LEFT JOIN shops ON shop = shops.id";
    long sum = count * (count + 1L) / 2;

    try (QueryRun run =
        QueryRun.start(
            TestSettings.defaults().withoutDeterminismCheck(), text, List.of(sales, shops))) {
      assertThat(run.sendAll().rows()).containsExactly(Rows.of(count, 0, null));
      assertThat(run.send(shops, 1, 2, false).rows())
          .containsExactly(Rows.of(count, count, 2 * sum));
      assertThat(run.send(shops, 1, 3, false).rows())
          .containsExactly(Rows.of(count, count, 3 * sum));
      assertThat(run.send(shops, 1, 3, true).rows()).containsExactly(Rows.of(count, 0, null));
    }
  }
}
