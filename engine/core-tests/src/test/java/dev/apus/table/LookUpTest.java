package dev.apus.table;

import static dev.apus.table.Upsert.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.simulation.StoredKeys;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A look-up waits for what its table's sources hold when the job starts. */
class LookUpTest {
  private static final int SEEDS = 60;
  private static final long NO_ROW = -1;

  private static final class Rig {
    final ListSource<Upsert> prices = ListSource.following(Upsert.CODEC);
    final ListSource<Row> orders = ListSource.following(Row.FLAT);
    final Results<Row> found = new Results<>(Row.FLAT);

    /** The table is behind a relay and two steps with state, which all have to pass the load on. */
    Pipeline pipeline(int parallelism) {
      Pipeline pipeline = Pipeline.named("look-up").parallelism(parallelism);
      Table<Long, Long> totals =
          pipeline
              .source("price-changes", prices)
              .map("relay", Upsert.CODEC, price -> price)
              .parallelism(4)
              .keyBy(Upsert::key, Codec.LONG)
              .toTable("prices", Row.FLAT, Upsert::row)
              .groupBy(Row::group, Codec.LONG)
              .sum("totals", Row::value);
      pipeline
          .source("orders", orders)
          .keyBy(Row::group, Codec.LONG)
          .lookUp(
              "priced",
              totals,
              Row.FLAT,
              (order, total) -> new Row(order.value(), total.orElse(NO_ROW)))
          .sink("found", found.sink());
      return pipeline;
    }

    void price(int keys, long price) {
      LongStream.range(0, keys)
          .forEach(key -> prices.add("p" + key % 2, List.of(put(key, 0, price))));
    }
  }

  @Test
  void everyStartWaitsForTheTableAndKeepsEachKeysOrder() {
    Simulation.forSeeds(
        SEEDS,
        simulation -> {
          Rig rig = new Rig();
          List<Row> expected = new ArrayList<>();
          for (long round = 1; round <= 2; round++) {
            rig.price(20, round);
            for (int i = 0; i < 10; i++) {
              rig.orders.add("p0", List.of(new Row(0, expected.size())));
              expected.add(new Row(expected.size(), 20 * round));
            }
            simulation.withNodes(1 + simulation.random().nextInt(2));
            simulation
                .start(rig.pipeline(1 + simulation.random().nextInt(3)))
                .runFor(simulation.random().nextInt(200));
            if (simulation.random().nextBoolean()) {
              simulation.drain();
            }
            simulation.start(rig.pipeline(1 + simulation.random().nextInt(3))).catchUp();
            assertThat(rig.found.records()).isEqualTo(expected);
          }
        });
  }

  @Test
  void aQuietOrEmptyTableStallsNothing() {
    Rig rig = new Rig();
    Simulation simulation = Simulation.calm().start(rig.pipeline(2));
    rig.orders.add("p0", List.of(new Row(0, 1)));
    simulation.runUntil(() -> rig.found.size() == 1);
    assertThat(rig.found.records()).containsExactly(new Row(1, NO_ROW));
  }

  @Test
  void aStreamIsLeftUnreadWhileItsTableLoads() {
    int records = 700_000;
    Results<Long> found = new Results<>(Codec.LONG);
    Pipeline pipeline = Pipeline.named("slow");
    KeyedStream<Long, Long> table =
        pipeline
            .source("table", ListSource.of(Codec.LONG, Collections.nCopies(60, 0L)))
            .atMost(1)
            .keyBy(key -> key, Codec.LONG);
    pipeline
        .source("stream", ListSource.of(Codec.LONG, Collections.nCopies(records, 0L)))
        .keyBy(key -> key, Codec.LONG)
        .lookUp("joined", table, row -> false, Codec.LONG, (key, row) -> row.orElse(NO_ROW))
        .sink("found", found.sink());
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.runFor(30_000);
    assertThat(found.records()).isEmpty();
    assertThat(simulation.status().read()).isLessThan(records);
    simulation.await();
    assertThat(found.size()).isEqualTo(records);
    assertThat(Set.copyOf(found.records())).containsOnly(0L);
  }

  @Test
  void aStreamThatWasIdleIsNotOvertakenWhileItsTableLoads() {
    ListSource<Long> table = ListSource.following(Codec.LONG);
    ListSource<Long> stream = ListSource.following(Codec.LONG).add("p0", List.of(1L));
    ListSource<Long> other = ListSource.following(Codec.LONG).add("p0", List.of(1L));
    Results<Long> late = new Results<>(Codec.LONG);
    Pipeline pipeline = Pipeline.named("idle").parallelism(1);
    Watermarks<Long> times = Watermarks.ofMillis(time -> time, Duration.ZERO);
    pipeline
        .source("stream", stream)
        .watermarks(times.idleAfter(Duration.ofSeconds(5)))
        .keyBy(time -> 0L, Codec.LONG)
        .lookUp(
            "joined",
            pipeline.source("table", table).atMost(1).keyBy(key -> key, Codec.LONG),
            row -> false,
            Codec.LONG,
            (time, row) -> time)
        .union(pipeline.source("other", other).watermarks(times).atMost(1))
        .keyBy(time -> 0L, Codec.LONG)
        .transform(
            "late", Codec.LONG, (context, out) -> time -> out.emit(context.isLate() ? time : 0))
        .sink("seen", late.sink());
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.runFor(10_000);
    simulation.drain();

    table.add("p0", Collections.nCopies(20, 0L));
    stream.add("p0", List.of(5L));
    other.add("p0", List.of(1L, 1L, 1L, 100L));
    simulation.start(pipeline).catchUp();
    assertThat(late.records()).hasSize(7).containsOnly(0L);
  }

  @Test
  void oneSourceMayFeedBothSides() {
    List<Upsert> all = new ArrayList<>(Collections.nCopies(300, Upsert.delete(0)));
    all.add(put(0, 0, 42));
    Simulation.forSeeds(
        SEEDS / 6,
        simulation -> {
          Results<Long> found = new Results<>(Codec.LONG);
          Pipeline pipeline = Pipeline.named("both").parallelism(2);
          KeyedStream<Long, Upsert> keyed =
              pipeline
                  .source("all", ListSource.of(Upsert.CODEC, all))
                  .keyBy(Upsert::key, Codec.LONG);
          keyed
              .lookUp(
                  "self",
                  keyed,
                  upsert -> upsert.row().isEmpty(),
                  Codec.LONG,
                  (any, last) -> last.flatMap(Upsert::row).map(Row::value).orElse(NO_ROW))
              .sink("found", found.sink());
          simulation.start(pipeline).await();
          assertThat(found.records()).hasSize(all.size()).containsOnly(42L);
        });
  }

  @Test
  void heldRecordsKeepTheirTimesAndIdsAndLeaveNothingBehind() {
    Simulation.forSeeds(
        SEEDS / 3,
        simulation -> {
          List<Row> events =
              LongStream.range(0, 12).mapToObj(time -> new Row(time % 3, time)).toList();
          List<Upsert> table =
              LongStream.range(0, 60).mapToObj(unused -> Upsert.delete(9)).toList();
          Results<String> seen = new Results<>(Codec.STRING);
          Pipeline pipeline = Pipeline.named("times").parallelism(2);
          pipeline
              .source("events", ListSource.of(Row.FLAT, events))
              .watermarks(Watermarks.ofMillis(Row::value, Duration.ZERO))
              .keyBy(Row::group, Codec.LONG)
              .lookUp(
                  "held",
                  pipeline
                      .source("table", ListSource.of(Upsert.CODEC, table))
                      .keyBy(Upsert::key, Codec.LONG),
                  upsert -> true,
                  Row.FLAT,
                  (event, row) -> event)
              .keyBy(Row::group, Codec.LONG)
              .transform(
                  "shown",
                  Codec.STRING,
                  (context, out) -> {
                    Supplier<String> ids = context.ids();
                    return event ->
                        out.emit(context.eventTime() + " " + context.isLate() + " " + ids.get());
                  })
              .sink("seen", seen.sink());
          simulation.start(pipeline).await();

          assertThat(seen.records())
              .containsExactlyInAnyOrderElementsOf(
                  events.stream()
                      .map(
                          event ->
                              "%d false events/p0/%d/held:out:0"
                                  .formatted(event.value(), event.value() + 1))
                      .toList());
          assertThat(StoredKeys.count(simulation, "held")).isZero();
        });
  }
}
