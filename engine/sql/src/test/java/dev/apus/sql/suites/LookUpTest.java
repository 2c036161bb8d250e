package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.connector.Sinks;
import dev.apus.sql.Sql;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.TestSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Look-ups by a primary key. */
class LookUpTest {
  /** The determinism check has each row go through its handler, and not through the short cut. */
  private static final TestSettings WITH_SHORT_CUT =
      TestSettings.defaults().withoutDeterminismCheck();

  private static final int ITEMS = 5;

  record Item(long id, String name, long stock, boolean gone) {}

  record Order(long id, long item) {}

  record Line(long id, Optional<String> name) {}

  /** A join, and what it gives for an order and the item that the table has for it. */
  record Case(
      String join, BiFunction<Order, Optional<Item>, Optional<Line>> line, TestSettings settings) {
    @Override
    public String toString() {
      return join;
    }
  }

  private final Pipeline pipeline = Pipeline.named("shop");
  private final SourceStream<Item> items = pipeline.source("items", ListSource.empty(Item.class));
  private final SourceStream<Order> orders =
      pipeline.source("orders", ListSource.empty(Order.class));
  private final Sql sql = Sql.of(pipeline);

  static Stream<Case> cases() {
    String inner = "JOIN items FOR SYSTEM_TIME AS OF o.arrived i ON o.item = i.id";
    String inStock = " AND i.stock > MOD(o.id, 3)";
    return Stream.of(TestSettings.defaults(), WITH_SHORT_CUT)
        .flatMap(
            settings ->
                Stream.of(
                    new Case(
                        inner, (order, item) -> item.map(found -> line(order, item)), settings),
                    new Case(
                        "LEFT " + inner, (order, item) -> Optional.of(line(order, item)), settings),
                    new Case(
                        "LEFT " + inner + inStock,
                        (order, item) ->
                            Optional.of(
                                line(order, item.filter(found -> found.stock > order.id % 3))),
                        settings)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void eachRowMeetsTheTableAsItIsThen(Case join) {
    DataStream<Line> lines = lines("i.name", join.join);
    Random random = new Random(1);
    Map<Long, Item> table = new HashMap<>();
    List<Line> expected = new ArrayList<>();

    try (PipelineDriver driver = PipelineDriver.start(pipeline, join.settings)) {
      for (int round = 0; round < 12; round++) {
        List<Item> edits =
            Stream.generate(
                    () ->
                        new Item(
                            random.nextInt(ITEMS),
                            "name " + random.nextInt(3),
                            random.nextInt(3),
                            random.nextInt(4) == 0))
                .limit(3)
                .toList();
        edits.forEach(edit -> table.compute(edit.id, (id, old) -> edit.gone ? null : edit));
        driver.input(items).sendTogether(edits);

        List<Order> placed =
            Stream.generate(() -> new Order(random.nextInt(1000), random.nextInt(ITEMS + 1)))
                .limit(1 + random.nextInt(500))
                .toList();
        for (Order order : placed) {
          join.line
              .apply(order, Optional.ofNullable(table.get(order.item)))
              .ifPresent(expected::add);
        }
        driver.input(orders).sendTogether(placed);
      }

      assertThat(driver.output(lines).records()).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void anErrorOfOneRowNamesItsQuery() {
    lines(
        "CAST(o.id / i.stock AS VARCHAR)",
        "JOIN items FOR SYSTEM_TIME AS OF o.arrived i ON o.item = i.id");

    try (PipelineDriver driver = PipelineDriver.start(pipeline, WITH_SHORT_CUT)) {
      driver.input(items).send(new Item(1, "nut", 0, false));

      assertThatThrownBy(() -> driver.input(orders).send(new Order(7, 1)))
          .isInstanceOf(ApusException.class)
          .hasMessageContainingAll("'lines'", "zero");
    }
  }

  @ParameterizedTest
  @CsvSource({"calls(i.id), TRUE", "i.id, calls(o.id + i.id) = 1"})
  void aFunctionThatGivesSomethingElseInAReplayStopsTheJob(String value, String condition) {
    AtomicLong calls = new AtomicLong();
    sql.function("calls", Long.class, Long.class, id -> calls.incrementAndGet());
    lines(
        "CAST(" + value + " AS VARCHAR)",
        "LEFT JOIN items FOR SYSTEM_TIME AS OF o.arrived i ON o.item = i.id AND " + condition);

    try (PipelineDriver driver = PipelineDriver.start(pipeline, WITH_SHORT_CUT)) {
      driver.input(items).send(new Item(1, "nut", 0, false));

      assertThatThrownBy(() -> driver.input(orders).send(new Order(7, 1)))
          .isInstanceOf(ApusException.class)
          .hasMessageContaining("deterministic");
    }
  }

  private DataStream<Line> lines(String name, String join) {
    sql.register("items", items).primaryKey("id").deletedWhen("gone");
    sql.register("orders", orders);
    String text = "SELECT o.id, %s AS name FROM (SELECT *, PROCTIME() AS arrived FROM orders) o %s";
    DataStream<Line> lines = sql.query("lines", text.formatted(name, join)).toStream(Line.class);
    lines.sink("out", Sinks.discarding());
    return lines;
  }

  private static Line line(Order order, Optional<Item> item) {
    return new Line(order.id, item.map(Item::name));
  }
}
