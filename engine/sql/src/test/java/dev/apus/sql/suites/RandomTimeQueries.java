package dev.apus.sql.suites;

import java.util.Arrays;
import java.util.List;

/**
 * Makes the parts of a query that are about event time, each with a plain equivalent. Every part
 * has the columns {@code k}, {@code n} and {@code ts}, so that it can be the input of another.
 */
final class RandomTimeQueries {
  private static final String STREAM = "k:i n:i ts:m";
  private static final String WINDOW = "window_start, window_end";

  /** A text for Apus, and one for DuckDB. */
  private record Texts(String ours, String plain) {}

  private final Dice dice;
  private final WithClause with;
  private final RandomExpressions expressions;

  RandomTimeQueries(Dice dice, WithClause with) {
    this.dice = dice;
    this.with = with;
    expressions = new RandomExpressions(dice);
  }

  /** A part, which reads other parts to the given depth. */
  RandomQueries.Relation relation(int depth) {
    return switch (dice.below(14)) {
      case 0 ->
          define(
              "SELECT k, n, ts, " + WINDOW + " FROM %s",
              "window_start:m window_end:m",
              windows(input(depth)));
      case 1, 2, 3 -> windowAggregate(depth);
      case 4 -> windowTopN(depth);
      case 5 -> windowJoin(depth);
      case 6, 7 -> intervalJoin(depth);
      case 8 -> intervalSemiJoin(depth);
      case 9 -> asOfJoin(depth);
      case 10 -> temporalJoin();
      case 11 -> over(depth);
      case 12 -> totalsJoin(depth);
      default -> deduplication();
    };
  }

  private String input(int depth) {
    if (depth > 0) {
      return define("SELECT k, n, ts FROM " + relation(dice.below(depth)).text(), "").text();
    }
    String table = dice.pick("t1", "t2", "t3");
    return switch (dice.below(8)) {
      case 0 ->
          define(
                  "SELECT k, n, ts FROM "
                      + table
                      + " WHERE "
                      + expressions.condition(RandomQueries.TABLE, 0),
                  "")
              .text();
      case 1 ->
          define("SELECT k, n, ts FROM t1 UNION ALL SELECT k, id, ts FROM " + table, "").text();
      default -> table;
    };
  }

  private String tableWithoutTies() {
    return dice.pick("t1", "t2");
  }

  private RandomQueries.Relation windowAggregate(int depth) {
    Scope values = Scope.of("k:i n:i n:i");
    boolean isKeyed = !dice.oneIn(4);
    String query =
        "SELECT %s AS k, %s AS n, %s AS ts, %s, %s AS x FROM %%s%s GROUP BY %s%s%s"
            .formatted(
                isKeyed ? "k" : "COUNT(*)",
                escaped(expressions.aggregate(Scope.Type.INTEGER, values, "")),
                dice.pick("window_start", "window_end"),
                WINDOW,
                escaped(expressions.aggregate(Scope.Type.DOUBLE, values, "")),
                dice.pick("", "", " WHERE n <> 2"),
                isKeyed ? "k, " : "",
                WINDOW,
                dice.pick("", "", "", " HAVING COUNT(*) > 1"));
    return define(query, "window_start:m window_end:m x:x", windows(input(depth)));
  }

  private RandomQueries.Relation windowTopN(int depth) {
    String ranked =
        dice.oneIn(2)
            ? windowAggregate(depth).text()
            : define("SELECT k, n, ts, " + WINDOW + " FROM %s", "", windows(input(depth))).text();
    String rank =
        dice.oneIn(2)
            ? "ROW_NUMBER() OVER (PARTITION BY %s ORDER BY n DESC, k, ts)"
            : dice.pick("RANK", "DENSE_RANK") + "() OVER (PARTITION BY %s ORDER BY n)";
    return define(
        "SELECT * FROM (SELECT k, n, ts, %s, %s AS rn FROM %s) AS r WHERE rn <= %d"
            .formatted(
                WINDOW, rank.formatted(WINDOW + dice.pick("", ", k")), ranked, dice.between(1, 3)),
        "window_start:m window_end:m rn:i");
  }

  private RandomQueries.Relation windowJoin(int depth) {
    int slide = dice.between(2, 5);
    int size = slide * dice.between(1, 2);
    String side =
        dice.pick(
            "(SELECT k, n, ts, " + WINDOW + " FROM %s)",
            "(SELECT k, SUM(n) AS n, MAX(ts) AS ts, "
                + WINDOW
                + " FROM %s GROUP BY k, "
                + WINDOW
                + ")");
    String on =
        "a.window_start = b.window_start AND a.window_end = b.window_end"
            + dice.pick("", " AND a.k = b.k")
            + residual();
    String query =
        dice.oneIn(4)
            ? "SELECT a.k, a.n, a.ts, a.k AS m FROM %s AS a WHERE %s (SELECT 1 FROM %s AS b WHERE %s)"
                .formatted(side, dice.pick("EXISTS", "NOT EXISTS"), side, on)
            : "SELECT a.k, b.n, COALESCE(a.window_end, b.window_end) AS ts, a.n AS m FROM %s AS a %s JOIN %s AS b ON %s"
                .formatted(side, joinKind(), side, on);
    return define(
        query, "m:i", fixedWindows(input(depth), slide, size), fixedWindows(input(0), slide, size));
  }

  /** Rows, with the totals of the windows whose edge they are near. */
  private RandomQueries.Relation totalsJoin(int depth) {
    int slide = dice.between(2, 5);
    String rows = input(depth) + " AS a";
    String totals =
        "(SELECT k, SUM(n) AS n, " + WINDOW + " FROM %s GROUP BY k, " + WINDOW + ") AS b";
    String edge = dice.pick("b.window_start", "b.window_end");
    int lower = dice.between(-5, 1);
    String query =
        "SELECT a.k, b.n, %s AS ts, a.n AS m FROM %s ON %sa.ts BETWEEN %s AND %s%s"
            .formatted(
                dice.pick("a.ts", "COALESCE(b.window_end, a.ts)"),
                dice.pick(
                    rows + " JOIN " + totals,
                    totals + " JOIN " + rows,
                    rows + " LEFT JOIN " + totals),
                dice.pick("", "a.k = b.k AND "),
                shifted(edge, lower),
                shifted(edge, lower + dice.pick(List.of(0, 1, slide, slide, slide + 1))),
                residual());
    return define(query, "m:i", fixedWindows(input(0), slide, slide * dice.between(1, 2)));
  }

  private RandomQueries.Relation intervalJoin(int depth) {
    String kind = joinKind();
    String time =
        switch (kind) {
          case "INNER" -> dice.pick("a.ts", "b.ts");
          case "LEFT" -> "a.ts";
          case "RIGHT" -> "b.ts";
          default -> "COALESCE(a.ts, b.ts)";
        };
    return define(
        "SELECT a.k, b.n, %s AS ts, a.n AS m, a.ts AS first_ts, b.ts AS second_ts FROM %s AS a %s JOIN %s AS b ON %s"
            .formatted(time, input(depth), kind, input(0), interval()),
        "m:i first_ts:m second_ts:m");
  }

  private RandomQueries.Relation intervalSemiJoin(int depth) {
    return define(
        "SELECT a.k, a.n, a.ts FROM %s AS a WHERE %s (SELECT 1 FROM %s AS b WHERE %s)"
            .formatted(input(depth), dice.pick("EXISTS", "NOT EXISTS"), input(0), interval()),
        "");
  }

  private String interval() {
    int lower = dice.between(-5, 2);
    String from = shifted("a.ts", lower);
    String to = shifted("a.ts", lower + dice.between(0, 7));
    String bounds =
        dice.oneIn(2)
            ? "b.ts BETWEEN %s AND %s".formatted(from, to)
            : "b.ts %s %s AND %s %s b.ts"
                .formatted(dice.pick(">", ">="), from, to, dice.pick(">", ">="));
    return dice.pick("a.k = b.k AND ", "a.k = b.k AND ", "") + bounds + residual();
  }

  private RandomQueries.Relation asOfJoin(int depth) {
    boolean isLeft = dice.oneIn(2);
    String match = "a.ts " + dice.pick(">=", ">=", ">", "<=", "<") + " b.ts";
    String start = "SELECT a.k, b.n, a.ts, b.ts AS second_ts FROM " + input(depth) + " AS a ";
    String right = tableWithoutTies();
    String name =
        with.define(
            start
                + "%sASOF JOIN %s AS b MATCH_CONDITION %s ON a.k = b.k"
                    .formatted(isLeft ? "LEFT " : "", right, match),
            start
                + "%s JOIN LATERAL (SELECT * FROM %s AS b WHERE a.k = b.k AND %s ORDER BY b.ts %s LIMIT 1) AS b ON TRUE"
                    .formatted(
                        isLeft ? "LEFT" : "INNER",
                        right,
                        match,
                        match.contains(">") ? "DESC" : "ASC"));
    return new RandomQueries.Relation(name, Scope.of(STREAM + " second_ts:m"));
  }

  /** DuckDB has all records of the table {@code v} as {@code history}. */
  private RandomQueries.Relation temporalJoin() {
    String start =
        "SELECT a.k, b.n, a.ts, b.ts AS second_ts FROM %s AS a %s JOIN "
            .formatted(
                dice.oneIn(2)
                    ? "events"
                    : define("SELECT k, n, ts FROM events WHERE n > 0", "").text(),
                dice.pick("INNER", "LEFT"));
    String name =
        with.define(
            start + "v FOR SYSTEM_TIME AS OF a.ts AS b ON a.k = b.id",
            start
                + "(SELECT *, LEAD(ts) OVER (PARTITION BY id ORDER BY ts) AS replaced FROM history) AS b"
                + " ON a.k = b.id AND NOT b.deleted AND a.ts >= b.ts AND a.ts < COALESCE(b.replaced, 'infinity')");
    return new RandomQueries.Relation(name, Scope.of(STREAM + " second_ts:m"));
  }

  private RandomQueries.Relation over(int depth) {
    boolean countsRows = dice.oneIn(2);
    String order = " OVER (" + dice.pick("", "PARTITION BY k ", "PARTITION BY k ") + "ORDER BY ts";
    String frame =
        countsRows
            ? dice.pick(
                " ROWS 2 PRECEDING)",
                " ROWS UNBOUNDED PRECEDING)",
                " ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING)")
            : dice.pick(
                ")",
                " RANGE BETWEEN " + seconds(dice.between(1, 6)) + " PRECEDING AND CURRENT ROW)");
    Scope values = Scope.of("k:i n:i n:i");
    String second =
        countsRows && dice.oneIn(2)
            ? dice.pick("LAG(n)", "LAG(n, 2, -1)", "LEAD(n)", "ROW_NUMBER()") + order + ")"
            : expressions.aggregate(Scope.Type.INTEGER, values, order + frame);
    return define(
        "SELECT k, %s AS n, ts, %s AS m FROM %s"
            .formatted(
                expressions.aggregate(Scope.Type.INTEGER, values, order + frame),
                second,
                countsRows ? tableWithoutTies() : input(depth)),
        "m:i");
  }

  private RandomQueries.Relation deduplication() {
    return define(
        "SELECT k, n, ts FROM %s QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts%s) = 1"
            .formatted(tableWithoutTies(), dice.pick("", " DESC")),
        "");
  }

  private Texts windows(String input) {
    int step = dice.between(2, 5);
    return switch (dice.below(4)) {
      case 0 -> fixedWindows(input, step, step);
      // Longer windows are kept by key, and not in buckets.
      case 2 -> fixedWindows(input, dice.pick(List.of(8, 32)), 32);
      case 1 ->
          fixedWindows(input, step, dice.pick(List.of(2 * step, 3 * step, step + 1, step - 1)));
      default -> sessions(input, step);
    };
  }

  private static Texts fixedWindows(String input, int slide, int size) {
    String ours =
        slide == size
            ? "TABLE(TUMBLE(TABLE %s, DESCRIPTOR(ts), %s))".formatted(input, seconds(size))
            : "TABLE(HOP(TABLE %s, DESCRIPTOR(ts), %s, %s))"
                .formatted(input, seconds(slide), seconds(size));
    String plain =
        """
        (SELECT * FROM %s JOIN (
          SELECT epoch_ms(i * %d000) AS window_start, window_start + %s AS window_end
          FROM range(-60, 200) AS steps(i)) ON ts >= window_start AND ts < window_end)"""
            .formatted(input, slide, seconds(size));
    return new Texts(ours, plain);
  }

  /** A row starts a session unless an earlier one is less than the gap before it. */
  private static Texts sessions(String input, int gap) {
    String ours =
        "TABLE(SESSION(TABLE %s, DESCRIPTOR(ts), DESCRIPTOR(k), %s))"
            .formatted(input, seconds(gap));
    String plain =
        """
        (SELECT *, MIN(ts) OVER same AS window_start, MAX(ts) OVER same + %2$s AS window_end
         FROM (SELECT *, SUM(opens) OVER (PARTITION BY k ORDER BY ts) AS number
           FROM (SELECT k, n, ts,
             CASE WHEN ts < LAG(ts) OVER (PARTITION BY k ORDER BY ts) + %2$s THEN 0 ELSE 1 END AS opens
             FROM %1$s))
         WINDOW same AS (PARTITION BY k, number))"""
            .formatted(input, seconds(gap));
    return new Texts(ours, plain);
  }

  private String joinKind() {
    return dice.pick("INNER", "LEFT", "RIGHT", "FULL");
  }

  private String residual() {
    return dice.pick("", "", " AND a.n <= b.n", " AND b.n > 0", " AND a.n <> 1");
  }

  /** Defines a part that has these columns beyond the usual, and a {@code %s} for each window. */
  private RandomQueries.Relation define(String query, String columns, Texts... windows) {
    String name =
        windows.length == 0
            ? with.define(query, query)
            : with.define(
                query.formatted(Arrays.stream(windows).map(Texts::ours).toArray()),
                query.formatted(Arrays.stream(windows).map(Texts::plain).toArray()));
    return new RandomQueries.Relation(name, Scope.of(STREAM + " " + columns));
  }

  private static String escaped(String expression) {
    return expression.replace("%", "%%");
  }

  private static String shifted(String time, int seconds) {
    return seconds == 0 ? time : time + (seconds < 0 ? " - " : " + ") + seconds(Math.abs(seconds));
  }

  private static String seconds(int count) {
    return "INTERVAL '" + count + "' SECOND";
  }
}
