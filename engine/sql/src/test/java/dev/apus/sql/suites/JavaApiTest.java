package dev.apus.sql.suites;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.apus.ApusException;
import dev.apus.Change;
import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.Table;
import dev.apus.connector.Sinks;
import dev.apus.sql.Column;
import dev.apus.sql.Query;
import dev.apus.sql.Row;
import dev.apus.sql.Sql;
import dev.apus.testkit.PipelineDriver;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Records and tables in, and records and tables out. */
class JavaApiTest {
  enum Status {
    OPEN,
    PAID
  }

  record Address(String city, Optional<String> street) {}

  record Sale(
      int id,
      String customerName,
      long cents,
      Status status,
      Optional<Address> address,
      @Nullable Long tip) {}

  record Total(String customerName, long cents) {}

  record Text(int id, Optional<String> text) {}

  record Everything(
      long whole,
      int small,
      double real,
      boolean truth,
      Long boxed,
      String text,
      BigDecimal price,
      Instant moment,
      LocalDate birthday,
      LocalTime alarm,
      Duration pause,
      Status status,
      Address home) {}

  private static final Sale ANN =
      new Sale(
          1,
          "ann",
          500,
          Status.PAID,
          Optional.of(new Address("Oslo", Optional.of("Storgata"))),
          20L);
  private static final Sale BOB =
      new Sale(
          2, "bob", 700, Status.OPEN, Optional.of(new Address("Rome", Optional.empty())), null);
  private static final Sale ANN_AGAIN =
      new Sale(3, "ann", 100, Status.OPEN, Optional.empty(), null);

  private final Pipeline pipeline = Pipeline.named("shop");
  private final SourceStream<Sale> sales = pipeline.source("sales", ListSource.empty(Sale.class));
  private final Sql sql = Sql.of(pipeline);

  @Test
  void everyTypeOfComponentComesOutAsItWentIn() {
    Everything all =
        new Everything(
            Long.MIN_VALUE,
            -1,
            0.1,
            true,
            7L,
            "é😀",
            new BigDecimal("12345678901234567890.0123456789"),
            Instant.parse("1969-12-31T23:59:59.000001Z"),
            LocalDate.of(1, 1, 1),
            LocalTime.of(23, 59, 59, 1000),
            Duration.ofSeconds(-90, 1000),
            Status.PAID,
            new Address("Oslo", Optional.empty()));
    SourceStream<Everything> input = sourceOf(Everything.class);
    sql.register("t", input);
    DataStream<Everything> output = sql.query("q", "SELECT * FROM t").toStream(Everything.class);
    output.sink("out", Sinks.discarding());

    try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
      driver.input(input).send(all);

      assertThat(driver.output(output).records()).containsExactly(all);
    }
  }

  @Test
  void absentAndNullComponentsAreNull() {
    sql.register("sales", sales);

    assertThat(resultOf(sql.query("q", "SELECT * FROM sales").toStream(Sale.class)))
        .containsExactlyInAnyOrder(ANN, BOB, ANN_AGAIN);
  }

  @Test
  void nestedFieldsAreReachedByTheirPath() {
    sql.register("sales", sales);
    String text =
        "SELECT id, address.city || '/' || COALESCE(s.address.street, '?') AS text FROM sales s";

    assertThat(resultOf(sql.query("q", text).toStream(Text.class)))
        .containsExactlyInAnyOrder(
            text(1, "Oslo/Storgata"), text(2, "Rome/?"), new Text(3, Optional.empty()));
  }

  @Test
  void anEnumIsItsNameAndComponentsMatchWhateverTheirCaseAndOrder() {
    sql.register("sales", sales);
    String text =
        "SELECT cents AS CENTS, customerName AS customer_name FROM sales WHERE status = 'PAID'";

    assertThat(resultOf(sql.query("q", text).toStream(Total.class)))
        .containsExactly(new Total("ann", 500));
  }

  @Test
  void registeredFunctionsAreCalledAndGiveNullForNull() {
    sql.register("sales", sales);
    sql.function("shout", String.class, String.class, name -> name.toUpperCase(Locale.ROOT) + "!");
    sql.function(
        "times",
        String.class,
        Long.class,
        String.class,
        (name, count) -> name.repeat(count.intValue()));
    String text = "SELECT id, times(SHOUT(address.city), id) AS text FROM sales";

    assertThat(resultOf(sql.query("q", text).toStream(Text.class)))
        .containsExactlyInAnyOrder(
            text(1, "OSLO!"), text(2, "ROME!ROME!"), new Text(3, Optional.empty()));
  }

  @Test
  void aFunctionThatThrowsFailsTheJobWithItsMessage() {
    sql.register("sales", sales);
    sql.function("parse", String.class, Long.class, Long::valueOf);
    DataStream<Row> rows = sql.query("q", "SELECT parse(customerName) FROM sales").toRows();

    assertThatThrownBy(() -> resultOf(rows))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("\"ann\"");
  }

  @Test
  void javaStepsAndQueriesFeedEachOther() {
    sql.register(
        "sales",
        sales.filter("large", sale -> sale.cents() > 100).keyBy(Sale::id).toTable("latest"));
    Table<String, Total> totals =
        sql.query(
                "totals",
                "SELECT customerName, SUM(cents) AS cents FROM sales GROUP BY customerName")
            .toTable(Total.class, String.class, "customerName");
    sql.register(
        "doubled",
        totals.map("doubled", Total.class, (name, total) -> new Total(name, 2 * total.cents())));
    Table<String, Total> best =
        sql.query("best", "SELECT * FROM doubled ORDER BY cents DESC LIMIT 1")
            .toTable(Total.class, String.class, "customerName");

    try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
      driver.input(sales).send(ANN, BOB, ANN_AGAIN);
      assertThat(driver.scan(best)).containsExactly(entry("bob", new Total("bob", 1400)));

      driver.input(sales).send(new Sale(2, "ann", 200, Status.OPEN, Optional.empty(), null));
      assertThat(driver.scan(totals)).containsExactly(entry("ann", new Total("ann", 700)));
      assertThat(driver.scan(best)).containsExactly(entry("ann", new Total("ann", 1400)));
    }
  }

  @Test
  void aKeyOfSeveralColumnsIsARecord() {
    record Key(String customerName, Status status) {}
    sql.register("sales", sales);
    Table<Key, Total> totals =
        sql.query(
                "q",
                "SELECT customerName, status, MAX(cents) AS cents FROM sales GROUP BY customerName, status")
            .toTable(Total.class, Key.class, "customerName", "status");

    try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
      driver.input(sales).send(ANN, BOB, ANN_AGAIN);

      assertThat(driver.query(totals, new Key("ann", Status.OPEN))).contains(new Total("ann", 100));
      assertThat(driver.scan(totals)).hasSize(3);
    }
  }

  @Test
  void changesAddUpToTheResult() {
    sql.register("sales", sales).primaryKey("customerName");
    Map<Total, Long> sums = new HashMap<>();

    resultOf(sql.query("q", "SELECT customerName, cents FROM sales").toChanges(Total.class))
        .forEach(change -> sums.merge(change.row(), change.weight(), Long::sum));

    assertThat(sums)
        .containsOnly(
            entry(new Total("ann", 500), 0L),
            entry(new Total("ann", 100), 1L),
            entry(new Total("bob", 700), 1L));
  }

  @Test
  void twoRowsWithOneKeyAreAnError() {
    sql.register("sales", sales);
    DataStream<Change<String, Total>> changes =
        sql.query("q", "SELECT customerName, cents FROM sales")
            .toTable(Total.class, String.class, "customerName")
            .changes();

    assertThatThrownBy(() -> resultOf(changes))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("ann");
  }

  @Test
  void equalNumbersAreOneKeyOfAResult() {
    record Price(BigDecimal price) {}
    SourceStream<Price> prices = sourceOf(Price.class);
    sql.register("prices", prices);
    sql.query("q", "SELECT price FROM prices").toTable(Price.class, BigDecimal.class, "price");

    try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
      driver
          .input(prices)
          .send(new Price(new BigDecimal("2.5")), new Price(new BigDecimal("2.50")));

      assertThatThrownBy(driver::endInput)
          .isInstanceOf(ApusException.class)
          .hasMessageContaining("several rows of its result have the key 2.5");
    }
  }

  @Test
  void aValueThatItsComponentCannotHoldIsAnError() {
    record Small(int cents) {}
    sql.register("sales", sales);
    Query wide = sql.query("wide", "SELECT cents * 10000000 AS cents FROM sales");
    DataStream<Small> small =
        sql.query("q", "SELECT CAST(cents AS INT) * 10000000 AS cents FROM sales")
            .toStream(Small.class);

    assertThatThrownBy(() -> wide.toStream(Small.class))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("cents");
    assertThatThrownBy(() -> resultOf(small))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("overflow");
  }

  @Test
  void aQueryDescribesItsResult() {
    sql.register("sales", sales);
    Query grouped =
        sql.query(
            "grouped",
            "SELECT status, AVG(cents) AS mean FROM sales GROUP BY status ORDER BY mean");
    Query filtered = sql.query("filtered", "SELECT id FROM sales WHERE tip > 0");

    assertThat(grouped.columns())
        .containsExactly(Column.of("status", String.class), Column.of("mean", Double.class));
    assertThat(grouped.isChanging()).isTrue();
    assertThat(grouped.key()).contains(List.of("status"));
    assertThat(grouped.order()).isPresent();
    assertThat(filtered.isChanging()).isFalse();
    assertThat(filtered.key()).isEmpty();
    assertThat(filtered.order()).isEmpty();
  }

  @Test
  void onlyTheTablesAndColumnsThatAQueryUsesAreRead() {
    QueryPipeline built =
        new QueryPipeline(
            "SELECT a FROM t WHERE c > 0",
            List.of(
                InputTable.of("t", "a BIGINT, b BIGINT, c BIGINT"),
                InputTable.of("u", "a BIGINT")));
    built.query.toRows();

    assertThat(built.opened()).containsOnlyKeys("t");
    assertThat(requireNonNull(built.opened().get("t")).columns())
        .extracting(Column::name)
        .containsExactlyInAnyOrder("a", "c");
  }

  private <T> SourceStream<T> sourceOf(Class<T> type) {
    sales.sink("unused", Sinks.discarding());
    return pipeline.source("other", ListSource.empty(type));
  }

  private <T> List<T> resultOf(DataStream<T> stream) {
    stream.sink("out", Sinks.discarding());
    try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
      driver.input(sales).send(ANN, BOB, ANN_AGAIN).end();
      return driver.output(stream).records();
    }
  }

  private static Text text(int id, String text) {
    return new Text(id, Optional.of(text));
  }
}
