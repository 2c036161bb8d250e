package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.apus.Change;
import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.internal.simulation.Simulation;
import dev.apus.sql.Row;
import dev.apus.sql.Sql;
import dev.apus.sql.Weighted;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.TestOutput;
import dev.apus.time.Watermarks;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cases that stream processors have got wrong, each in SQL. */
class TableCasesTest {
  private static final InputTable CUSTOMERS =
      InputTable.of("customers", "id VARCHAR").keyedBy("id");
  private static final InputTable ORDERS =
      InputTable.of("orders", "id VARCHAR, customer VARCHAR").keyedBy("id");
  private static final String JOIN =
      "SELECT o.id, c.id AS customer FROM orders o JOIN customers c ON o.customer = c.id";

  record Member(String id, Instant ts, String tier) {}

  record Visit(String id, Instant ts) {}

  record Tier(String id, String tier) {}

  @ParameterizedTest
  @CsvSource({"ts, 1", "ts, 2", "p_time, 1", "p_time, 2", "p_time, 3"})
  void anEventMeetsTheLastRowOfALongTable(String time, long seed) {
    List<Member> members = new ArrayList<>();
    for (int i = 2; i <= 20_000; i++) {
      members.add(new Member("u" + i, Instant.ofEpochMilli(i / 20), "plain"));
    }
    members.add(new Member("u1", Instant.ofEpochMilli(1000), "gold"));
    Pipeline pipeline = Pipeline.named("tiers");
    Sql sql = Sql.of(pipeline);
    sql.register(
            "members",
            pipeline
                .source("members", new ListSource<>(Codec.of(Member.class), List.of(members)))
                .watermarks(Watermarks.of(Member::ts, Duration.ZERO)))
        .primaryKey("id")
        .time("ts");
    List<Visit> visits = List.of(new Visit("u1", Instant.ofEpochMilli(5000)));
    sql.register(
            "visits",
            pipeline
                .source("visits", new ListSource<>(Codec.of(Visit.class), List.of(visits)))
                .watermarks(Watermarks.of(Visit::ts, Duration.ZERO)))
        .time("ts");
    String text =
        """
        SELECT v.id, m.tier FROM (SELECT id, ts, PROCTIME() AS p_time FROM visits) v
        JOIN members FOR SYSTEM_TIME AS OF v.%s AS m ON v.id = m.id""";
    Table<String, Tier> tiers =
        sql.query("q", text.formatted(time)).toTable(Tier.class, String.class, "id");

    Simulation simulation = new Simulation(seed).start(pipeline);
    simulation.await();

    assertThat(simulation.scan(tiers)).containsExactly(entry("u1", new Tier("u1", "gold")));
    simulation.close();
  }

  @Test
  void pricesThatDifferOnlyInScaleAreOneGroupAndJoin() {
    InputTable prices =
        InputTable.of("prices", "price DECIMAL")
            .with(Rows.of(new BigDecimal("2.5")), Rows.of(new BigDecimal("2.50")));

    try (QueryRun grouped =
            QueryRun.start("SELECT price, COUNT(*) FROM prices GROUP BY price", prices);
        QueryRun joined =
            QueryRun.start(
                "SELECT COUNT(*) FROM prices a JOIN prices b ON a.price = b.price", prices)) {
      Rows.assertSame(List.of(Rows.of(new BigDecimal("2.5"), 2)), grouped.sendAll().finish());
      assertThat(joined.sendAll().finish()).containsExactly(Rows.of(4));
    }
  }

  @Test
  void aForeignKeyThatComesAndGoesAddsAndRemovesItsRow() {
    try (QueryRun run = QueryRun.start(JOIN, CUSTOMERS, ORDERS)) {
      run.send(CUSTOMERS, "c1", false);

      assertThat(run.send(ORDERS, "o1", null, false).rows()).isEmpty();
      assertThat(run.send(ORDERS, "o1", "c1", false).rows()).containsExactly(Rows.of("o1", "c1"));
      assertThat(run.send(ORDERS, "o1", null, false).rows()).isEmpty();
    }
  }

  @Test
  void aMirrorOfAJoinSeesANewForeignKeyAsOneUpdate() {
    QueryPipeline built = new QueryPipeline(JOIN, List.of(CUSTOMERS, ORDERS));
    DataStream<Change<Row, Row>> changes = built.query.toRowTable(List.of("id")).changes();
    changes.sink("mirror", Sinks.discarding());
    Optional<Row> first = Optional.of(Rows.of("o1", "c1"));
    Optional<Row> second = Optional.of(Rows.of("o1", "c2"));

    try (PipelineDriver driver = PipelineDriver.start(built.pipeline)) {
      built.send(driver, CUSTOMERS.with(Rows.of("c1", false), Rows.of("c2", false)));
      built.send(driver, ORDERS.with(Rows.of("o1", "c1", false)));
      built.send(driver, ORDERS.with(Rows.of("o1", "c2", false)));
      built.send(driver, ORDERS.with(Rows.of("o1", "c2", true)));

      assertThat(driver.output(changes).records())
          .containsExactly(
              new Change<>(Rows.of("o1"), Optional.empty(), first),
              new Change<>(Rows.of("o1"), first, second),
              new Change<>(Rows.of("o1"), second, Optional.empty()));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM scores ORDER BY score DESC LIMIT 2",
        "SELECT id FROM (SELECT id, ROW_NUMBER() OVER (ORDER BY score DESC) AS place FROM scores) WHERE place <= 2"
      })
  void aDeletedRowNeverReturnsToTheTop(String text) {
    InputTable scores = InputTable.of("scores", "id VARCHAR, score BIGINT").keyedBy("id");
    try (QueryRun run = QueryRun.start(text, scores)) {
      run.send(scores, "a", 10, false).send(scores, "b", 20, false).send(scores, "c", 30, false);

      assertThat(run.rows()).containsExactlyInAnyOrder(Rows.of("c"), Rows.of("b"));
      assertThat(run.send(scores, "a", 10, true).rows())
          .containsExactlyInAnyOrder(Rows.of("c"), Rows.of("b"));
      assertThat(run.send(scores, "c", 30, true).rows()).containsExactly(Rows.of("b"));
      assertThat(run.send(scores, "d", 5, false).rows())
          .containsExactlyInAnyOrder(Rows.of("b"), Rows.of("d"));
    }
  }

  @Test
  void anAsOfJoinKeepsTheVersionBeforeTheWatermarkAndHonoursADelete() {
    InputTable rates =
        InputTable.of("rates", "id VARCHAR, rate BIGINT, ts TIMESTAMP").keyedBy("id").timed();
    InputTable orders =
        InputTable.of("orders", "id BIGINT, currency VARCHAR, ts TIMESTAMP").timed();
    String text =
        "SELECT o.id, r.rate FROM orders o LEFT JOIN rates FOR SYSTEM_TIME AS OF o.ts AS r ON o.currency = r.id";

    try (QueryRun run = QueryRun.start(text, rates, orders)) {
      run.send(rates, "eur", 2, Instant.ofEpochMilli(100), false);
      run.send(rates, "eur", 3, Instant.ofEpochMilli(400), false);
      run.send(rates, "eur", null, Instant.ofEpochMilli(900), true);
      run.driver.setWatermark(Instant.ofEpochMilli(600));
      run.send(orders, 700, "eur", Instant.ofEpochMilli(700));
      run.send(orders, 950, "eur", Instant.ofEpochMilli(950));

      assertThat(run.finish()).containsExactlyInAnyOrder(Rows.of(700, 3), Rows.of(950, null));
    }
  }

  @Test
  void aMirrorByIdFollowsABatchThatShiftsEveryId() {
    InputTable items = InputTable.of("items", "name VARCHAR, id BIGINT").keyedBy("name");
    QueryPipeline built = new QueryPipeline("SELECT id, name FROM items", List.of(items));
    DataStream<Change<Row, Row>> changes = built.query.toRowTable(List.of("id")).changes();
    changes.sink("mirror", Sinks.discarding());

    try (PipelineDriver driver = PipelineDriver.start(built.pipeline)) {
      for (int id = 1; id <= 2; id++) {
        built.send(
            driver,
            items.with(
                Rows.of("a", id, false), Rows.of("b", id + 1, false), Rows.of("c", id + 2, false)));
      }
      driver.endInput();

      Map<Row, Row> target = new HashMap<>();
      for (Change<Row, Row> change : driver.output(changes).records()) {
        target.compute(change.key(), (key, old) -> change.after().orElse(null));
      }
      assertThat(target.values())
          .containsExactlyInAnyOrder(Rows.of(2, "a"), Rows.of(3, "b"), Rows.of(4, "c"));
    }
  }

  @Test
  void havingTakesBackOnlyWhatItHasLetThrough() {
    InputTable values = InputTable.of("t", "k VARCHAR, v BIGINT");
    QueryPipeline built =
        new QueryPipeline("SELECT SUM(v) FROM t GROUP BY k HAVING SUM(v) > 10", List.of(values));
    DataStream<Weighted<Row>> changes = built.query.toRowChanges();
    changes.sink("changes", Sinks.discarding());

    try (PipelineDriver driver = PipelineDriver.start(built.pipeline)) {
      TestOutput<Weighted<Row>> output = driver.output(changes);
      List<List<Weighted<Row>>> seen = new ArrayList<>();
      for (int value : List.of(4, 9, -6, -1)) {
        built.send(driver, values.with(Rows.of("a", value)));
        seen.add(output.takeNew());
      }

      assertThat(seen)
          .containsExactly(
              List.of(),
              List.of(new Weighted<>(Rows.of(13), 1)),
              List.of(new Weighted<>(Rows.of(13), -1)),
              List.of());
    }
  }
}
