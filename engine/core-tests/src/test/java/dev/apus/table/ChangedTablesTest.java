package dev.apus.table;

import static dev.apus.table.Upsert.delete;
import static dev.apus.table.Upsert.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Pipeline;
import dev.apus.SortOrder;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What may become of a pipeline whose tables have rows. */
class ChangedTablesTest {
  private final ListSource<Upsert> input =
      ListSource.following(Upsert.CODEC).add("p0", List.of(put(1, 0, 5), put(2, 0, 6)));
  private final Simulation simulation = Simulation.calm();

  @Test
  void aStepThatWouldLackTheStoredRowsIsRefused() {
    run(orders -> {});
    assertThatThrownBy(
            () -> run(orders -> orders.filter("some", row -> true).groupAll().count("count")))
        .hasMessageContaining("stored table 'orders'")
        .hasMessageContaining("new step 'count'");
    assertThatThrownBy(() -> run(Mirror::of)).hasMessageContaining("new step 'orders-mirror'");
  }

  @Test
  void aStreamOfChangesMayBeAdded() {
    run(orders -> {});
    input.add("p0", List.of(delete(1)));
    run(orders -> orders.changes().sink("audit", Sinks.discarding()));
    assertThat(simulation.status().committed("audit")).isEqualTo(1);
  }

  @Test
  void aStepKeepsItsOperatorAndItsInput() {
    run(orders -> orders.groupAll().top("top", 2, SortOrder.ascending(Row::value)));
    assertThatThrownBy(
            () -> run(orders -> orders.groupAll().top("top", 3, SortOrder.ascending(Row::value))))
        .hasMessageContaining("top 2 (ascending) of orders");
    assertThatThrownBy(
            () ->
                run(
                    orders ->
                        orders
                            .filter("some", row -> true)
                            .groupAll()
                            .top("top", 2, SortOrder.ascending(Row::value))))
        .hasMessageContaining("cannot continue with 'top of some'");
  }

  @Test
  void aFunctionThatNoLongerFindsItsRowStopsTheJob() {
    run(orders -> orders.groupAll().min("least", Row::value, Codec.LONG));
    input.add("p0", List.of(delete(1)));
    assertThatThrownBy(() -> run(orders -> orders.groupAll().min("least", Row::group, Codec.LONG)))
        .hasMessageContaining("no longer gives what it gave");
  }

  record Wider(long group, long value, Optional<String> note) {}

  @Test
  void rowsMayGainAField() {
    run(orders -> orders.groupAll().top("top", 1, SortOrder.ascending(Row::value)));
    input.add("p0", List.of(delete(1)));
    Pipeline pipeline = Pipeline.named("changed");
    Table<Long, Wider> top =
        pipeline
            .source("orders-in", input)
            .keyBy(Upsert::key, Codec.LONG)
            .toTable(
                "orders",
                Codec.ofRecord(Wider.class),
                upsert ->
                    upsert
                        .row()
                        .map(row -> new Wider(row.group(), row.value(), Optional.of("new"))))
            .groupAll()
            .top("top", 1, SortOrder.ascending(Wider::value));
    simulation.start(pipeline).catchUp();
    assertThat(simulation.scan(top)).isEqualTo(Map.of(2L, new Wider(0, 6, Optional.empty())));
  }

  @Test
  void valuesThatAreToldApartKeepTheirType() {
    run(orders -> orders.groupAll().countDistinct("kinds", row -> row, Row.FLAT));
    assertThatThrownBy(
            () ->
                run(
                    orders ->
                        orders
                            .groupAll()
                            .countDistinct(
                                "kinds",
                                row -> new Wider(row.group(), row.value(), Optional.empty()),
                                Codec.ofRecord(Wider.class))))
        .hasMessageContaining("kinds")
        .hasMessageContaining("key");
  }

  @Test
  void aNullGroupStopsTheJobUntilTheFunctionGivesAStandIn() {
    assertThatThrownBy(
            () -> run(orders -> orders.groupBy(row -> null, Codec.STRING).count("count")))
        .hasMessageContaining("group is null")
        .hasMessageContaining("stand-in")
        .hasMessageContaining("count.group");
    List<Table<String, Long>> counts = new ArrayList<>();
    run(orders -> counts.add(orders.groupBy(row -> "", Codec.STRING).count("count")));
    assertThat(simulation.scan(counts.get(0))).isEqualTo(Map.of("", 2L));
  }

  private void run(Consumer<Table<Long, Row>> steps) {
    Pipeline pipeline = Pipeline.named("changed");
    steps.accept(Upsert.table(pipeline, "orders", input, Row.FLAT));
    simulation.start(pipeline).catchUp();
  }
}
