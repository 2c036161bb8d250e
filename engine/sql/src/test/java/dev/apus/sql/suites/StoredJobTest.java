package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.Table;
import dev.apus.connector.Sinks;
import dev.apus.sql.Query;
import dev.apus.sql.Sql;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a query stores, and how it continues, on a real engine. */
class StoredJobTest {
  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
  private static final String UNBOUNDED = "without bound";
  private static final String SUMS = "SELECT k, SUM(n) AS n FROM a GROUP BY k";
  private static final String NEAR =
      "a.k = b.k AND b.ts BETWEEN a.ts - INTERVAL '3' SECOND AND a.ts + INTERVAL '3' SECOND";
  private static final String TUMBLE =
      "TABLE(TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '10' SECOND))";

  private static Engine engine;
  private static int jobs;

  /** Each value of {@code k} lasts five seconds, and {@code n} has just three. */
  record Event(long k, long n, Instant ts) {}

  record Sum(long k, long n) {}

  sealed interface Trade {}

  record Buy(long k, long n) implements Trade {}

  record Sell(long k, long n) implements Trade {}

  /** A pipeline with the streams a and b, and v as the latest of b for each {@code n}. */
  private static final class Build {
    final Pipeline pipeline;
    final List<SourceStream<Event>> inboxes = new ArrayList<>();
    final Query query;

    Build(String job, String text) {
      pipeline = Pipeline.named(job).parallelism(1);
      Sql sql =
          engine.jobs().contains(job)
              ? Sql.of(pipeline, engine.journal().pins(job))
              : Sql.of(pipeline);
      for (String name : List.of("a", "b")) {
        SourceStream<Event> inbox =
            pipeline.inbox(name, Event.class).watermarks(Watermarks.of(Event::ts, Duration.ZERO));
        inbox.sink(name + "-read", Sinks.discarding());
        sql.register(name, inbox).time("ts");
        inboxes.add(inbox);
      }
      sql.register("v", inboxes.get(1)).primaryKey("n").time("ts");
      query = sql.query("q", text);
    }

    /** Starts the job, gives it the events of these seconds, and drains it. */
    Job run(int from, int to) {
      Job job = engine.start(pipeline);
      List<Event> events =
          IntStream.range(from, to)
              .mapToObj(i -> new Event(i / 5, i % 3, START.plusSeconds(i)))
              .toList();
      inboxes.stream()
          .flatMap(inbox -> events.stream().map(inbox.in(job)::send))
          .toList()
          .forEach(Engine::await);
      job.catchUpAndWait();
      return job;
    }
  }

  @BeforeAll
  static void startEngine(@TempDir Path folder) {
    engine = Engine.embedded(folder);
  }

  @AfterAll
  static void closeEngine() {
    engine.close();
  }

  @Test
  void aJobContinuesItsQueryAndRefusesAnother() {
    Build first = new Build("sums", SUMS);
    first.query.toTable(Sum.class, Long.class, "k");
    first.run(0, 3).close();

    assertThatThrownBy(
            () -> {
              Build other = new Build("sums", SUMS.replace("SUM", "MAX"));
              other.query.toTable(Sum.class, Long.class, "k");
              other.run(3, 7).close();
            })
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("SUM(n)");

    Build same = new Build("sums", SUMS);
    Table<Long, Sum> sums = same.query.toTable(Sum.class, Long.class, "k");
    try (Job job = same.run(3, 7)) {
      assertThat(sums.in(job).scan().map(KeyValue::value))
          .containsExactlyInAnyOrder(new Sum(0, 4), new Sum(1, 2));
    }
  }

  @Test
  void aJobRefusesAnotherMemberForItsTable() {
    engine.start(tradesOf(Buy.class)).close();

    assertThatThrownBy(() -> engine.start(tradesOf(Sell.class)))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("of Buy", "of Sell");
  }

  @Test
  void aJobRefusesAnotherKeyForItsResult() {
    Build first = new Build("keys", SUMS);
    first.query.toTable(Sum.class, Long.class, "k");
    first.run(0, 3).close();
    Build other = new Build("keys", SUMS);
    other.query.toTable(Sum.class, Long.class, "n");

    assertThatThrownBy(() -> other.run(3, 7))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("by the key");
  }

  @Test
  void aJoinOnAForeignKeyContinuesFromItsStoredPlan() {
    String text = "SELECT s.k, v.k AS n FROM (" + SUMS + ") s JOIN v ON s.n = v.n";
    Build first = new Build("foreign", text);
    first.query.toTable(Sum.class, Long.class, "k");
    first.run(0, 3).close();

    Build same = new Build("foreign", text);
    Table<Long, Sum> joined = same.query.toTable(Sum.class, Long.class, "k");
    try (Job job = same.run(3, 7)) {
      assertThat(joined.in(job).scan().map(KeyValue::value)).containsExactly(new Sum(1, 1));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SELECT a.k, b.n FROM a JOIN b ON a.k = b.k", "SELECT DISTINCT k, n FROM a"})
  void resultsWhoseTimesWouldDependOnArrivalHaveNone(String text) {
    Build build = new Build("unused", text);
    build
        .query
        .toStream(Sum.class)
        .keyBy(Sum::k)
        .window(Windows.tumbling(Duration.ofSeconds(1)))
        .count("count")
        .sink("out", Sinks.discarding());

    assertThatThrownBy(() -> engine.start(build.pipeline))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("needs event time");
  }

  static Stream<String> bounded() {
    String count =
        "SELECT k, COUNT(DISTINCT n) FROM TABLE(%s) GROUP BY k, window_start, window_end";
    return Stream.of(
        "SELECT k + n FROM a WHERE n > 0",
        count.formatted("HOP(TABLE a, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND)"),
        count.formatted("SESSION(TABLE a, DESCRIPTOR(ts), DESCRIPTOR(k), INTERVAL '3' SECOND)"),
        "SELECT k FROM "
            + TUMBLE
            + " QUALIFY RANK() OVER (PARTITION BY window_start, window_end ORDER BY n) = 1",
        "WITH w AS (SELECT * FROM "
            + TUMBLE
            + ") SELECT x.k, y.k FROM w x JOIN w y"
            + " ON x.n = y.n AND x.window_start = y.window_start AND x.window_end = y.window_end",
        "SELECT a.n, b.n FROM a FULL JOIN b ON " + NEAR,
        "SELECT n FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE " + NEAR + ")",
        "SELECT SUM(n) OVER (PARTITION BY k ORDER BY ts RANGE INTERVAL '3' SECOND PRECEDING) FROM a");
  }

  @ParameterizedTest
  @MethodSource("bounded")
  void stateIsFreedWhereTheQueryBoundsTime(String text) {
    assertThat(growingSteps(text)).isEmpty();
    assertThat(new Build("unused", text).query.explain()).doesNotContain(UNBOUNDED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.k, v.k FROM a JOIN v FOR SYSTEM_TIME AS OF a.ts ON a.n = v.n",
        "SELECT a.k, b.k FROM a ASOF JOIN b MATCH_CONDITION a.ts >= b.ts ON a.n = b.n"
      })
  void anAsOfJoinFreesOldVersions(String text) {
    assertThat(growingSteps(text)).isEmpty();
  }

  static Stream<String> unbounded() {
    return Stream.of(
        SUMS,
        "SELECT a.ts, b.ts FROM a JOIN b ON a.k = b.k",
        "SELECT k, MAX(c) FROM (SELECT k, COUNT(*) AS c FROM "
            + TUMBLE
            + " GROUP BY k, window_start, window_end) GROUP BY k");
  }

  @ParameterizedTest
  @MethodSource("unbounded")
  void explainNamesJustTheStepsThatGrow(String text) {
    // Each step has a line, and indented ones below it.
    String[] steps = new Build("unused", text).query.explain().split("\n(?! )", -1);
    List<String> marked = Arrays.stream(steps).filter(step -> step.contains(UNBOUNDED)).toList();

    assertThat(growingSteps(text))
        .isNotEmpty()
        .hasSameSizeAs(marked)
        .allSatisfy(step -> assertThat(marked).anyMatch(lines -> lines.contains(step)));
  }

  /** The steps that store more than twice as much after ten times the input. */
  private static List<String> growingSteps(String text) {
    String job = "job-" + ++jobs;
    Map<String, Integer> before = storedAfter(job, text, 0, 60);
    Map<String, Integer> after = storedAfter(job, text, 60, 600);
    return after.entrySet().stream()
        .filter(step -> step.getValue() > 2 * before.getOrDefault(step.getKey(), 0))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** How many characters it takes to print each step's state. */
  private static Map<String, Integer> storedAfter(String job, String text, int from, int to) {
    Build build = new Build(job, text);
    build.query.toRowChanges().sink("out", Sinks.discarding());
    build.run(from, to).close();
    Map<String, Integer> sizes = new TreeMap<>();
    engine
        .journal()
        .state(job)
        .forEach(
            row ->
                sizes.merge(row.step(), row.key().length() + row.value().length(), Integer::sum));
    return sizes;
  }

  private static Pipeline tradesOf(Class<? extends Trade> member) {
    Pipeline pipeline = Pipeline.named("trades").parallelism(1);
    Sql sql = Sql.of(pipeline);
    sql.register("a", pipeline.inbox("trades", Trade.class), member);
    sql.query("q", SUMS).toTable(Sum.class, Long.class, "k");
    return pipeline;
  }
}
