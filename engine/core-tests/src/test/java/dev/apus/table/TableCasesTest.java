package dev.apus.table;

import static dev.apus.table.Upsert.delete;
import static dev.apus.table.Upsert.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Change;
import dev.apus.KeyValue;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.Rank;
import dev.apus.SortOrder;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.TimeToLive;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Sequences of changes that other engines have got wrong, and the edges of each operator. */
class TableCasesTest {
  private static final Codec<KeyValue<String, Double>> READINGS =
      KeyValue.codec(Codec.STRING, Codec.DOUBLE);

  private final ListSource<Upsert> orderInput = ListSource.following(Upsert.CODEC);
  private final ListSource<Upsert> customerInput = ListSource.following(Upsert.CODEC);
  private final Pipeline pipeline = Pipeline.named("cases").parallelism(3);
  private final Table<Long, Row> orders = Upsert.table(pipeline, "orders", orderInput, Row.FLAT);
  private final Table<Long, Row> customers =
      Upsert.table(pipeline, "customers", customerInput, Row.FLAT);
  private Simulation simulation = Simulation.calm();

  @Test
  void aForeignKeyMayBeAbsentAndComeAndGo() {
    Mirror<Long, Row> joined = Mirror.of(joined());
    customerInput.add("p0", List.of(put(1, 0, 100)));
    settle(put(7, 0, 5));
    assertThat(joined.news()).isEmpty();
    settle(put(7, 1, 5));
    assertThat(joined.news()).containsExactly(change(7, null, new Row(100, 5)));
    settle(put(7, 0, 5));
    assertThat(joined.news()).containsExactly(change(7, new Row(100, 5), null));
  }

  @Test
  void aRowThatMovesToAnotherPartnerIsUpdatedWithNoDeleteBetween() {
    Simulation.forSeeds(25, seeded -> new TableCasesTest().moveAndDelete(seeded));
  }

  private void moveAndDelete(Simulation seeded) {
    simulation = seeded;
    Mirror<Long, Row> joined = Mirror.of(joined());
    customerInput.add("p0", List.of(put(1, 0, 100), put(2, 0, 200)));
    settle(put(7, 1, 5));
    settle(put(7, 2, 5));
    settle(delete(7));
    assertThat(joined.news())
        .containsExactly(
            change(7, null, new Row(100, 5)),
            change(7, new Row(100, 5), new Row(200, 5)),
            change(7, new Row(200, 5), null));
  }

  @Test
  void aChangeOnTheOneSideReachesAllItsRowsOverSeveralCommits() {
    int count = 60_000;
    // No time passes in a simulated call, so only a full lane ends an epoch.
    simulation.withLaneBudget(1 << 20);
    Table<Long, Long> regions = joined().groupBy(Row::group, Codec.LONG).count("regions");
    customerInput.add("p0", List.of(put(1, 0, 100)));
    settle(LongStream.range(0, count).mapToObj(order -> put(order, 1, 0)).toArray(Upsert[]::new));
    long before = simulation.written("joined.index").epochs();
    customerInput.add("p0", List.of(put(1, 0, 200)));
    settle();

    assertThat(simulation.scan(regions)).isEqualTo(Map.of(200L, (long) count));
    assertThat(simulation.written("joined.index").epochs() - before).isGreaterThan(3);
  }

  @Test
  void aFanOutThatCrashesInterruptGoesOnWhereItWas() {
    Simulation.forSeeds(3, seeded -> new TableCasesTest().fanOut(seeded));
  }

  private void fanOut(Simulation seeded) {
    Table<Long, Long> regions = joined().groupBy(Row::group, Codec.LONG).count("regions");
    simulation = seeded;
    settle(LongStream.range(0, 2100).mapToObj(order -> put(order, 1, 0)).toArray(Upsert[]::new));
    customerInput.add("p0", List.of(put(1, 0, 100)));
    simulation.start(pipeline).runFor(seeded.random().nextInt(200));
    customerInput.add("p0", List.of(put(1, 0, 200)));
    settle(delete(2099), put(5, 2, 0));
    assertThat(simulation.scan(regions)).isEqualTo(Map.of(200L, 2098L));
  }

  @Test
  void theNextRowEntersTheTopAndOneThatWasDeletedNeverReturns() {
    Mirror<Long, Row> top =
        Mirror.of(orders.groupAll().top("top", 2, SortOrder.descending(Row::value)));
    settle(put(1, 0, 10), put(2, 0, 20), put(3, 0, 30));
    assertThat(top.rows()).containsOnlyKeys(3L, 2L);
    top.news();
    settle(delete(1));
    assertThat(top.news()).isEmpty();
    settle(delete(3));
    assertThat(top.rows()).containsOnlyKeys(2L);
    settle(put(4, 0, 5));
    assertThat(top.rows()).containsOnlyKeys(2L, 4L);
  }

  @Test
  void tiesGoByTheNaturalOrderOfKeys() {
    Table<Rank<String>, Long> numbers =
        orders
            .groupAll()
            .ranked("numbers", 3, SortOrder.ascending(Row::group))
            .map("n", Codec.LONG, (rank, row) -> row.key());
    Table<Rank<String>, String> texts =
        orders
            .keyBy("named", row -> "c" + row.value(), Codec.STRING)
            .groupAll()
            .ranked("texts", 2, SortOrder.descending(Row::group))
            .map("t", Codec.STRING, (rank, row) -> row.key());
    settle(put(1, 0, 9), put(-1, 0, 10), put(-300, 0, 91), put(200, 0, 92));

    assertThat(simulation.scan(numbers))
        .isEqualTo(Map.of(rank(1), -300L, rank(2), -1L, rank(3), 1L));
    assertThat(simulation.scan(texts)).isEqualTo(Map.of(rank(1), "c10", rank(2), "c9"));
  }

  @Test
  void aChangeWithinALongRankingTouchesOnlyTheRanksThatChange() {
    Mirror<Rank<String>, KeyValue<Long, Row>> ranks =
        Mirror.of(orders.groupAll().ranked("ranks", 1000, SortOrder.ascending(Row::value)));
    settle(LongStream.range(0, 2000).mapToObj(key -> put(key, 0, 10 * key)).toArray(Upsert[]::new));
    ranks.news();
    long before = sentTo("ranks");
    settle(put(500, 0, 5025), put(900, 1, 9000));

    assertThat(ranks.news())
        .extracting(change -> change.key().rank())
        .containsExactlyInAnyOrder(501, 502, 503, 901);
    assertThat(sentTo("ranks") - before).isEqualTo(4);
  }

  @Test
  void idsThatAllShiftInOneBatchEndUpShifted() {
    Simulation.forSeeds(25, seeded -> new TableCasesTest().shiftIds(seeded));
  }

  private void shiftIds(Simulation seeded) {
    simulation = seeded;
    Mirror<Long, Row> byId = Mirror.of(orders.keyBy("by-id", Row::value, Codec.LONG));
    settle(put(10, 10, 1), put(20, 20, 2), put(30, 30, 3));
    settle(put(10, 10, 2), put(20, 20, 3), put(30, 30, 4));
    assertThat(byId.rows())
        .isEqualTo(Map.of(2L, new Row(10, 2), 3L, new Row(20, 3), 4L, new Row(30, 4)));
  }

  @Test
  void aFilterOfASumAddsAndRemovesItOnce() {
    Mirror<Long, Long> large =
        Mirror.of(
            orders
                .groupBy(Row::group, Codec.LONG)
                .sum("sum", Row::value)
                .filter("large", sum -> sum > 10));
    settle(put(1, 0, 4));
    assertThat(large.news()).isEmpty();
    settle(put(2, 0, 9));
    assertThat(large.news()).containsExactly(change(0, null, 13L));
    settle(put(3, 0, -6));
    assertThat(large.news()).containsExactly(change(0, 13L, null));
    settle(put(4, 0, -1));
    assertThat(large.news()).isEmpty();
  }

  @Test
  void aDeleteOfNoRowAndARepeatOfARowChangeNothing() {
    Mirror<Long, Row> mirror = Mirror.of(orders);
    settle(put(1, 0, 4));
    mirror.news();
    settle(delete(2), put(1, 0, 4));
    assertThat(mirror.news()).isEmpty();
  }

  @Test
  void theChangesOfOneTurnLeaveAsOneOrNone() {
    Mirror<Long, Row> mirror = Mirror.of(orders);
    settle(put(1, 0, 1), put(2, 0, 1), put(1, 0, 2), delete(2), put(1, 0, 3));
    assertThat(mirror.news()).containsExactly(change(1, null, new Row(0, 3)));
  }

  /** Its equality overlooks all but its id, as that of an entity often does. */
  record Entity(long id, String name) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Entity entity && entity.id == id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }
  }

  @Test
  void aChangeThatEqualsOverlooksIsNotLost() {
    Table<Long, Entity> entities =
        orders.map(
            "entities",
            Codec.ofRecord(Entity.class),
            (key, row) -> new Entity(key, "n" + row.value()));
    Table<String, Long> names = entities.groupBy(Entity::name, Codec.STRING).count("names");
    settle(put(1, 0, 1));
    settle(put(1, 0, 2));
    assertThat(simulation.scan(names)).isEqualTo(Map.of("n2", 1L));
  }

  @Test
  void aSumOfDoublesForgetsWhatHasGone() {
    ListSource<KeyValue<String, Double>> input = ListSource.following(READINGS);
    Table<String, Double> sum =
        pipeline
            .source("readings", input)
            .keyBy(KeyValue::key, Codec.STRING)
            .toTable("latest", reading -> reading.value() == 0)
            .groupAll()
            .sumDouble("sum", KeyValue::value);
    input.add("p0", List.of(new KeyValue<>("small", 0.1)));
    for (double passing : List.of(1e17, Double.NaN, Double.POSITIVE_INFINITY, -Double.MAX_VALUE)) {
      input.add("p0", List.of(new KeyValue<>("passing", passing)));
      settle();
      assertThat(simulation.scan(sum)).containsEntry("", 0.1 + passing);
      input.add("p0", List.of(new KeyValue<>("passing", 0.0)));
      settle();
      assertThat(simulation.scan(sum)).containsEntry("", 0.1);
    }
  }

  @Test
  void aSumThatOverflowsFailsTheJob() {
    orders.groupAll().sum("sum", Row::value);
    settle(put(1, 0, Long.MAX_VALUE), put(2, 0, Long.MAX_VALUE), put(3, 0, -Long.MAX_VALUE));
    assertThatThrownBy(() -> settle(delete(3)))
        .hasMessageContaining("overflows a long")
        .hasMessageContaining("'sum'");
  }

  @Test
  void aTopIsRefilledWhenAllOfItGoesAtOnce() {
    pipeline.parallelism(1);
    Table<Long, Row> top = orders.groupAll().top("top", 8, SortOrder.ascending(Row::value));
    settle(LongStream.range(0, 20).mapToObj(key -> put(key, 0, key)).toArray(Upsert[]::new));
    settle(LongStream.range(0, 8).mapToObj(Upsert::delete).toArray(Upsert[]::new));
    assertThat(simulation.scan(top)).containsOnlyKeys(LongStream.range(8, 16).boxed().toList());
  }

  @Test
  void aValueWithoutAnOrderIsRefused() {
    orders.groupAll().top("top", 1, SortOrder.ascending(row -> new Object[0]));
    assertThatThrownBy(() -> settle(put(1, 0, 0))).hasMessageContaining("cannot be sorted by");
    assertThatThrownBy(() -> orders.groupAll().top("none", 0, SortOrder.ascending(Row::value)))
        .hasMessageContaining("Give 1 or more");
  }

  @Test
  void onlyTheFirstRecordOfAKeyPassesUntilItIsForgotten() {
    ListSource<Upsert> input = ListSource.following(Upsert.CODEC);
    KeyedStream<Long, Upsert> keyed =
        pipeline.source("events", input).keyBy(Upsert::key, Codec.LONG);
    Results<Upsert> ever = new Results<>(Upsert.CODEC);
    Results<Upsert> lately = new Results<>(Upsert.CODEC);
    keyed.deduplicate("ever").sink("first", ever.sink());
    keyed
        .deduplicate("lately", TimeToLive.ofProcessingTime(Duration.ofMinutes(1)))
        .sink("fresh", lately.sink());
    input.add("p0", List.of(put(1, 0, 1), put(1, 0, 2)));
    settle();
    simulation.runFor(61_000);
    input.add("p0", List.of(put(1, 0, 3), put(1, 0, 4)));
    settle();

    assertThat(ever.records()).containsExactly(put(1, 0, 1));
    assertThat(lately.records()).containsExactly(put(1, 0, 1), put(1, 0, 3));
  }

  @Test
  void aRowThatExpiresIsDeletedDownstreamToo() {
    ListSource<Row> input = ListSource.following(Row.FLAT);
    Table<Long, Row> recent =
        pipeline
            .source("events", input)
            .watermarks(Watermarks.ofMillis(Row::value, Duration.ZERO))
            .parallelism(1)
            .keyBy(Row::group, Codec.LONG)
            .toTable("recent", TimeToLive.ofEventTime(Duration.ofMillis(100)));
    Table<String, Long> count = recent.groupAll().count("count");
    input.add("p0", List.of(new Row(1, 0), new Row(2, 10)));
    settle();
    input.add("p0", List.of(new Row(1, 90)));
    settle();
    input.add("p0", List.of(new Row(3, 150)));
    settle();
    assertThat(simulation.scan(recent)).containsOnlyKeys(1L, 3L);
    input.add("p0", List.of(new Row(3, 191)));
    settle();
    assertThat(simulation.scan(count)).isEqualTo(Map.of("", 1L));
  }

  @Test
  void theEndOfTheInputExpiresEveryRow() {
    Pipeline bounded = Pipeline.named("bounded");
    Results<Change<Long, Row>> changes = new Results<>(Change.codec(Codec.LONG, Row.FLAT));
    bounded
        .source("events", ListSource.of(Row.FLAT, List.of(new Row(1, 0))))
        .watermarks(Watermarks.ofMillis(Row::value, Duration.ZERO))
        .keyBy(Row::group, Codec.LONG)
        .toTable("recent", TimeToLive.ofEventTime(Duration.ofDays(1)))
        .changes()
        .sink("changes", changes.sink());
    simulation.start(bounded).await();
    assertThat(changes.records())
        .extracting(Change::after)
        .containsExactly(Optional.of(new Row(1, 0)), Optional.empty());
  }

  private Table<Long, Row> joined() {
    return orders
        .join(customers, order -> order.group() == 0 ? null : order.group())
        .inner("joined", Row.FLAT, (order, customer) -> new Row(customer.value(), order.value()));
  }

  private void settle(Upsert... changes) {
    orderInput.add("p0", List.of(changes));
    simulation.start(pipeline).catchUp();
  }

  private long sentTo(String step) {
    return simulation.status().steps().stream()
        .filter(one -> one.name().equals(step))
        .findAny()
        .orElseThrow()
        .recordsIn();
  }

  private static Rank<String> rank(int rank) {
    return new Rank<>("", rank);
  }

  private static <V> Change<Long, V> change(long key, V before, V after) {
    return new Change<>(key, Optional.ofNullable(before), Optional.ofNullable(after));
  }
}
