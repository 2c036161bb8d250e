package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.sql.Row;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a query bounds time, its rows come once the watermark allows, and are final. */
class EventTimeTest {
  private static final InputTable A =
      InputTable.of("a", "k BIGINT, n BIGINT, ts TIMESTAMP").timed();
  private static final InputTable B =
      InputTable.of("b", "k BIGINT, n BIGINT, ts TIMESTAMP").timed();
  private static final InputTable V =
      InputTable.of("v", "k BIGINT, n BIGINT, ts TIMESTAMP").keyedBy("k").timed();

  /** A query, and its rows when a has 1 at 1 s and 2 at 12 s, and b and v have 4 at 0 s. */
  record Example(String text, List<Row> rows) {}

  static Stream<Example> examples() {
    String sum = "SELECT SUM(n) FROM TABLE(%s) GROUP BY k, window_start, window_end";
    String near = "a.k = b.k AND b.ts BETWEEN a.ts - INTERVAL '5' SECOND AND a.ts";
    return Stream.of(
        example(sum.formatted("TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '10' SECOND)"), 1, 2),
        example(
            sum.formatted(
                "HOP(TABLE a, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '20' SECOND)"),
            1,
            3,
            2),
        example(
            sum.formatted("SESSION(TABLE a, DESCRIPTOR(ts), DESCRIPTOR(k), INTERVAL '12' SECOND)"),
            3),
        // Sessions that only touch do not merge.
        example(
            sum.formatted("SESSION(TABLE a, DESCRIPTOR(ts), DESCRIPTOR(k), INTERVAL '11' SECOND)"),
            1,
            2),
        example(
            """
            SELECT n FROM TABLE(TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '20' SECOND))
            QUALIFY ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY n DESC) = 1""",
            2),
        example("SELECT a.n + b.n FROM a JOIN b ON " + near, 5),
        example(sum.formatted("TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '1' MINUTE)"), 3),
        example(
            sum.formatted(
                "HOP(TABLE a, DESCRIPTOR(ts), INTERVAL '20' SECOND, INTERVAL '40' SECOND)"),
            3,
            3),
        example(
            """
            SELECT a.n + COALESCE(w.n, 0) FROM a LEFT JOIN (
              SELECT MAX(n) AS n, window_end AS closes
              FROM TABLE(TUMBLE(TABLE b, DESCRIPTOR(ts), INTERVAL '20' SECOND)) GROUP BY window_start, window_end) w
            ON a.n = w.n AND a.ts BETWEEN w.closes - INTERVAL '20' SECOND AND w.closes""",
            1,
            2),
        example(
            """
            SELECT a.n + w.n FROM a JOIN (
              SELECT MAX(n) - 2 AS n, window_end AS closes
              FROM TABLE(TUMBLE(TABLE b, DESCRIPTOR(ts), INTERVAL '20' SECOND)) GROUP BY window_start, window_end) w
            ON a.n = w.n AND a.ts BETWEEN w.closes - INTERVAL '20' SECOND AND w.closes""",
            4),
        example("SELECT a.n + COALESCE(b.n, 0) FROM a LEFT JOIN b ON " + near, 5, 2),
        example("SELECT n FROM a WHERE EXISTS (SELECT 1 FROM b WHERE " + near + ")", 1),
        example("SELECT n FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE " + near + ")", 2),
        example(
            "SELECT a.n + b.n FROM a ASOF JOIN b MATCH_CONDITION a.ts >= b.ts ON a.k = b.k", 5, 6),
        example("SELECT a.n + v.n FROM a JOIN v FOR SYSTEM_TIME AS OF a.ts ON a.k = v.k", 5, 6),
        example("SELECT SUM(n) OVER (PARTITION BY k ORDER BY ts ROWS 1 PRECEDING) FROM a", 1, 3));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void resultsOnlyGrowAndLateRowsAreDroppedAndCounted(Example example) {
    try (QueryRun run = QueryRun.start(example.text(), A, B, V)) {
      assertThat(run.query.isChanging()).as("Whether the result changes").isFalse();
      run.send(A, 1, 1, second(1)).send(A, 1, 2, second(12));
      run.send(B, 1, 4, second(0)).send(V, 1, 4, second(0), false);
      run.driver.setWatermark(second(60));
      assertThat(run.rows()).containsExactlyInAnyOrderElementsOf(example.rows());

      run.send(A, 1, 100, second(2));
      assertThat(run.finish()).containsExactlyInAnyOrderElementsOf(example.rows());
      assertThat(run.driver.job().status().late()).as("Late records").isEqualTo(1);
    }
  }

  @Test
  void aWindowComesOnlyOnceTheWatermarkHasReachedItsEnd() {
    String text =
        """
        SELECT window_start, window_end, COUNT(*)
        FROM TABLE(TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end""";
    InputTable untimed = InputTable.of("a", A.columns());

    try (QueryRun run = QueryRun.start(text, untimed)) {
      run.send(A, 1, 1, Instant.EPOCH.minusNanos(1000))
          .send(A, 1, 1, second(4))
          .send(A, 1, 1, second(-1));
      assertThat(run.rows()).isEmpty();

      assertThat(run.send(A, 1, 1, second(6)).rows())
          .containsExactly(Rows.of(second(-10), second(0), 2));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 60})
  void aLateRowIsLeftOutOfThePartialResultOfItsBatch(int seconds) {
    String text =
        "SELECT SUM(n) FROM TABLE(TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '%d' SECOND)) GROUP BY k, window_start, window_end";
    try (QueryRun run = QueryRun.start(text.formatted(seconds), A)) {
      run.send(
          A.with(
              Rows.of(1, 1, second(9)),
              Rows.of(1, 10, second(1)),
              Rows.of(1, 100, second(2)),
              Rows.of(1, 1000, second(8))));
      assertThat(run.finish()).containsExactly(Rows.of(1001));
      assertThat(run.driver.job().status().late()).isEqualTo(2);
    }
  }

  @Test
  void aShortWindowIsRightWhenItsBucketsHaveBeenMergedOnTheWay() {
    int keys = 20_000;
    InputTable many =
        A.with(
            IntStream.range(0, 5 * keys).mapToObj(i -> Rows.of(i % keys, 2, second(1))).toList());
    String text =
        """
        SELECT total, COUNT(*) FROM (
          SELECT SUM(n) AS total FROM TABLE(TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '10' SECOND))
          GROUP BY k, window_start, window_end)
        GROUP BY total""";
    assertThat(QueryRun.answer(text, many)).containsExactly(Rows.of(10, keys));
  }

  @Test
  void aJoinOfWindowsGoesOnAfterMorePairsThanOneCallGives() {
    int count = 300;
    List<Row> rows = IntStream.range(0, count).mapToObj(i -> Rows.of(1, i, second(1))).toList();
    String text =
        """
        SELECT COUNT(*), SUM(x.n), COUNT(DISTINCT x.n)
        FROM TABLE(TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '10' SECOND)) x
        JOIN TABLE(TUMBLE(TABLE b, DESCRIPTOR(ts), INTERVAL '10' SECOND)) y
          ON x.k = y.k AND x.window_end = y.window_end
        GROUP BY x.window_end""";
    assertThat(QueryRun.answer(text, A.with(rows), B.with(rows)))
        .containsExactly(Rows.of(count * count, count * count * (count - 1) / 2, count));
  }

  @Test
  void aFrameReachesBackAcrossTheFiringsOfManyDueRows() {
    int count = 70_000;
    InputTable many =
        A.with(
            IntStream.range(0, count)
                .mapToObj(i -> Rows.of(1, 1, Instant.ofEpochMilli(i)))
                .toList());
    String text =
        """
        SELECT seen, COUNT(*) FROM (
          SELECT SUM(n) OVER (ORDER BY ts RANGE INTERVAL '0.001' SECOND PRECEDING) AS seen FROM a)
        GROUP BY seen""";

    assertThat(QueryRun.answer(text, many))
        .containsExactlyInAnyOrder(Rows.of(1, 1), Rows.of(2, count - 1));
  }

  @Test
  void aLookUpByAnotherColumnThanTheKeyFindsEachRowAsItIsNow() {
    String text =
        """
        SELECT x.k, v.k FROM (SELECT *, PROCTIME() AS arrived FROM a) x
        JOIN v FOR SYSTEM_TIME AS OF x.arrived ON x.n = v.n""";

    try (QueryRun run = QueryRun.start(text, A, V)) {
      run.send(V, 1, 7, second(0), false).send(V, 2, 7, second(0), false).send(A, 10, 7, second(1));
      run.send(V, 2, 8, second(2), false).send(A, 20, 7, second(3));

      assertThat(run.finish())
          .containsExactlyInAnyOrder(Rows.of(10, 1), Rows.of(10, 2), Rows.of(20, 1));
    }
  }

  private static Example example(String text, int... values) {
    return new Example(text, Arrays.stream(values).mapToObj(value -> Rows.of(value)).toList());
  }

  private static Instant second(int second) {
    return Instant.ofEpochSecond(second);
  }
}
