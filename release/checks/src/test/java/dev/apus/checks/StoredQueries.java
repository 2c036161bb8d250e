package dev.apus.checks;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.Table;
import dev.apus.sql.Row;
import dev.apus.sql.Sql;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The queries that a fixture holds, with each operator among them. They go on from their stored
 * plans, so their texts may not change.
 */
final class StoredQueries {
  record Event(long k, long n, Instant ts) {}

  record Word(long n, String word) {}

  private static final String JOB = "queries";
  private static final int STORED = 23;
  private static final int ALL = 60;
  private static final String HOP =
      "TABLE(HOP(TABLE a, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND))";
  private static final String SESSION =
      "TABLE(SESSION(TABLE a, DESCRIPTOR(ts), DESCRIPTOR(k), INTERVAL '3' SECOND))";
  private static final String ARRIVALS = "(SELECT *, PROCTIME() AS arrived FROM a) x";
  private static final List<String> TEXTS =
      List.of(
          "SELECT n, COUNT(DISTINCT k), SUM(k * 0.5), MIN(k), AVG(k) FROM v GROUP BY n",
          "SELECT window_end, SUM(n), MAX(k) FROM " + HOP + " GROUP BY window_start, window_end",
          "SELECT k, COUNT(*) FROM " + SESSION + " GROUP BY k, window_start, window_end",
          "SELECT n, COUNT(DISTINCT k) FROM a GROUP BY n",
          "SELECT x.n, x.window_end, b.ts FROM a b JOIN (SELECT n, MAX(k) AS k, window_end FROM "
              + HOP
              + " GROUP BY n, window_start, window_end) x"
              + " ON b.k = x.k AND b.ts BETWEEN x.window_end - INTERVAL '5' SECOND AND x.window_end",
          "SELECT k, n, window_end FROM " + SESSION,
          "SELECT k, window_end FROM "
              + HOP
              + " QUALIFY RANK() OVER (PARTITION BY window_start, window_end ORDER BY ts) = 1",
          "SELECT a.ts, v.k FROM a LEFT JOIN v ON a.k = v.k",
          "SELECT a.n, b.n FROM a FULL JOIN a b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '3' SECOND",
          "SELECT a.ts, v.k FROM a JOIN v FOR SYSTEM_TIME AS OF a.ts ON a.n = v.n",
          "SELECT v.n, a.ts FROM v ASOF JOIN a MATCH_CONDITION v.ts > a.ts ON v.n = a.n",
          "SELECT ts, SUM(k) OVER (PARTITION BY n ORDER BY ts ROWS 2 PRECEDING) FROM a",
          "SELECT n, LAG(k) OVER (ORDER BY n) FROM v",
          "SELECT k, n FROM a ORDER BY n DESC, ts DESC LIMIT 9",
          "SELECT UPPER(word) || CAST(k AS VARCHAR) FROM v JOIN (VALUES (1, 'one')) w(n, word) USING (n)",
          "SELECT x.ts, w.word FROM "
              + ARRIVALS
              + " LEFT JOIN w FOR SYSTEM_TIME AS OF x.arrived ON x.n = w.n",
          "SELECT x.ts, w.n FROM "
              + ARRIVALS
              + " JOIN w FOR SYSTEM_TIME AS OF x.arrived ON x.n = LENGTH(w.word)",
          "WITH x AS (SELECT *, PROCTIME() AS arrived FROM a) SELECT COUNT(*) FROM (SELECT n FROM "
              + "TABLE(TUMBLE(TABLE x, DESCRIPTOR(arrived), INTERVAL '99999' DAY(5))) GROUP BY n, window_start, window_end)");
  private static final String KEYED = "SELECT x.n, y.ts FROM v x JOIN v y ON MOD(x.k, 3) = y.n";

  private StoredQueries() {}

  static void store(Engine engine) {
    run(engine, JOB, 0, STORED);
  }

  /** The results after the rest of the input. */
  static List<Map<Row, ?>> goOn(Engine engine) {
    return run(engine, JOB, STORED, ALL);
  }

  /** The results of a job that never stopped. */
  static List<Map<Row, ?>> expected(Engine engine) {
    return run(engine, "unstopped", 0, ALL);
  }

  private static List<Map<Row, ?>> run(Engine engine, String name, int from, int to) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    Sql sql = from == 0 ? Sql.of(pipeline) : Sql.of(pipeline, engine.journal().pins(name));
    SourceStream<Event> events =
        pipeline.inbox("events", Event.class).watermarks(Watermarks.of(Event::ts, Duration.ZERO));
    sql.register("a", events).time("ts");
    sql.register("v", events).primaryKey("n").time("ts");
    SourceStream<Word> words = pipeline.inbox("words", Word.class);
    sql.register("w", words).primaryKey("n");
    List<Table<Row, ?>> results = new ArrayList<>();
    TEXTS.forEach(text -> results.add(sql.query("q" + results.size(), text).toRowCounts()));
    results.add(sql.query("keyed", KEYED).toRowTable(List.of("n")));
    if (from == 0) {
      // A run of their own puts the words in their table before any event looks for them.
      try (Job job = engine.start(pipeline)) {
        words.in(job).sendAndWait(new Word(1, "I"));
        words.in(job).sendAndWait(new Word(2, "II"));
        job.catchUpAndWait();
      }
    }
    try (Job job = engine.start(pipeline)) {
      IntStream.range(from, to)
          .mapToObj(i -> events.in(job).send(new Event(i / 5, i % 3, Instant.ofEpochSecond(i))))
          .toList()
          .forEach(Engine::await);
      job.catchUpAndWait();
      return results.stream()
          .<Map<Row, ?>>map(
              table ->
                  table.in(job).scan().collect(Collectors.toMap(KeyValue::key, KeyValue::value)))
          .toList();
    }
  }
}
