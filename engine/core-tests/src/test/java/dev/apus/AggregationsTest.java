package dev.apus;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.Aggregator;
import dev.apus.state.States;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The running aggregations of a keyed stream emit once per input, and keep a state by name. */
class AggregationsTest {
  record Sale(String shop, String id, long units, double price) {}

  record Mean(long sum, long count) {}

  private static final Codec<Sale> SALE = Codec.ofRecord(Sale.class);
  private static final Codec<Mean> MEAN = Codec.ofRecord(Mean.class);
  private static final Aggregator<Sale, Mean, Double> MEAN_UNITS =
      Aggregator.of(
          () -> new Mean(0, 0),
          (mean, sale) -> new Mean(mean.sum + sale.units, mean.count + 1),
          mean -> (double) mean.sum / mean.count);
  private static final List<Sale> SALES =
      List.of(
          new Sale("x", "a", 5, 0.0),
          new Sale("x", "b", 3, -0.0),
          new Sale("x", "c", 3, NaN),
          new Sale("x", "d", 9, -0.0),
          new Sale("x", "e", 9, NaN));

  private Simulation simulation = Simulation.calm();

  @Test
  void countAndSumRunPerKey() {
    List<Sale> sales = List.of(sale("x", 4), sale("y", -7), sale("x", 6));
    assertThat(run(sales, keyed -> keyed.count("step")))
        .containsExactlyInAnyOrder(
            new KeyValue<>("x", 1L), new KeyValue<>("y", 1L), new KeyValue<>("x", 2L));
    assertThat(reduced("count", Codec.LONG)).isEqualTo(Map.of("x", 2L, "y", 1L));
    assertThat(run(sales, keyed -> keyed.sum("step", Sale::units)))
        .containsExactlyInAnyOrder(
            new KeyValue<>("x", 4L), new KeyValue<>("y", -7L), new KeyValue<>("x", 10L));
    assertThat(reduced("sum", Codec.LONG)).isEqualTo(Map.of("x", 10L, "y", -7L));
  }

  @Test
  void doublesAreSummedInOrder() {
    assertThat(values(keyed -> keyed.sumDouble("step", sale -> sale.units / 2.0)))
        .containsExactly(2.5, 4.0, 5.5, 10.0, 14.5);
    assertThat(reduced("sum", Codec.DOUBLE)).isEqualTo(Map.of("x", 14.5));
  }

  @Test
  void anOverflowEitherWayFailsTheJobWithStepAndKey() {
    for (long end : new long[] {Long.MAX_VALUE, Long.MIN_VALUE}) {
      List<Sale> sales = List.of(sale("x", end), sale("x", Long.signum(end)));
      assertThatThrownBy(() -> run(sales, keyed -> keyed.sum("step", Sale::units)))
          .isInstanceOf(ApusException.class)
          .hasMessageContainingAll("overflows", "" + end, "step 'step'", "key x", "p0:2");
    }
  }

  @Test
  void minAndMaxGiveKeyAndValue() {
    assertThat(values(keyed -> keyed.min("step", Sale::units))).containsExactly(5L, 3L, 3L, 3L, 3L);
    assertThat(reduced("min", Codec.LONG)).isEqualTo(Map.of("x", 3L));
    assertThat(values(keyed -> keyed.max("step", Sale::units))).containsExactly(5L, 5L, 5L, 9L, 9L);
    assertThat(reduced("max", Codec.LONG)).isEqualTo(Map.of("x", 9L));
  }

  @Test
  void minByAndMaxByGiveTheWholeRecordAndKeepTheFirstOfATie() {
    assertThat(run(SALES, keyed -> keyed.minBy("step", Sale::units))).isEqualTo(at(0, 1, 1, 1, 1));
    assertThat(reduced("minBy", SALE)).isEqualTo(Map.of("x", SALES.get(1)));
    assertThat(run(SALES, keyed -> keyed.maxBy("step", Sale::units))).isEqualTo(at(0, 0, 0, 3, 3));
    assertThat(reduced("maxBy", SALE)).isEqualTo(Map.of("x", SALES.get(3)));
  }

  @Test
  void longsAreComparedWithoutRounding() {
    List<Sale> sales = List.of(sale("x", Long.MAX_VALUE - 1), sale("x", Long.MAX_VALUE));
    assertThat(run(sales, keyed -> keyed.maxBy("step", Sale::units))).isEqualTo(sales);
  }

  @Test
  void doublesOrderAsDoubleCompare() {
    assertThat(values(keyed -> keyed.minDouble("step", Sale::price)))
        .isEqualTo(List.of(0.0, -0.0, -0.0, -0.0, -0.0));
    assertThat(values(keyed -> keyed.maxDouble("step", Sale::price)))
        .isEqualTo(List.of(0.0, 0.0, NaN, NaN, NaN));
    assertThat(run(SALES, keyed -> keyed.minByDouble("step", Sale::price)))
        .isEqualTo(at(0, 1, 1, 1, 1));
    assertThat(run(SALES, keyed -> keyed.maxByDouble("step", Sale::price)))
        .isEqualTo(at(0, 0, 2, 2, 2));
  }

  @Test
  void reduceTakesTheFoldAndThenTheRecord() {
    assertThat(
            run(SALES, keyed -> keyed.reduce("step", (a, b) -> new Sale("x", a.id + b.id, 0, 0))))
        .startsWith(SALES.get(0))
        .extracting(Sale::id)
        .containsExactly("a", "ab", "abc", "abcd", "abcde");
    assertThat(reduced("reduce", SALE)).isEqualTo(Map.of("x", new Sale("x", "abcde", 0, 0)));
  }

  @Test
  void aggregateHasItsOwnInputAccumulatorAndResult() {
    assertThat(values(keyed -> keyed.aggregate("step", MEAN, Codec.DOUBLE, MEAN_UNITS)))
        .containsExactly(5.0, 4.0, 11 / 3.0, 5.0, 5.8);
    assertThat(
            simulation.scan(
                "step", States.aggregating("aggregate", MEAN, MEAN_UNITS), Codec.STRING))
        .isEqualTo(Map.of("x", 5.8));
  }

  @Test
  void aStepCannotContinueTheFoldOfAnotherOperation() {
    ListSource<Sale> sales = ListSource.following(SALE).add("p0", SALES);
    Pipeline summing = Pipeline.named("sales");
    byShop(summing, sales).sum("step", Sale::units);
    simulation.start(summing).catchUp();
    Pipeline changed = Pipeline.named("sales");
    byShop(changed, sales).max("step", Sale::units);
    assertThatThrownBy(() -> simulation.start(changed)).hasMessageContainingAll("step", "'sum'");
  }

  @Test
  void eachInputIsEmittedOnceThroughCrashesAndRescales() {
    List<Sale> sales = IntStream.range(0, 60).mapToObj(i -> sale("shop-" + i % 3, 2)).toList();
    Simulation.forSeeds(
        10,
        faulty -> {
          Results<KeyValue<String, Long>> sums =
              new Results<>(KeyValue.codec(Codec.STRING, Codec.LONG));
          for (int parallelism : new int[] {2, 3}) {
            Pipeline pipeline = Pipeline.named("sales").parallelism(parallelism);
            byShop(pipeline, ListSource.of(SALE, sales))
                .sum("step", Sale::units)
                .sink("sums", sums.sink());
            faulty.start(pipeline).runFor(faulty.random().nextInt(200));
          }
          faulty.await();
          assertThat(sums.records())
              .containsExactlyInAnyOrderElementsOf(
                  LongStream.range(0, 60)
                      .mapToObj(i -> new KeyValue<>("shop-" + i % 3, 2 * (i / 3 + 1)))
                      .toList());
        });
  }

  private <V> List<V> values(
      Function<KeyedStream<String, Sale>, StepStream<KeyValue<String, V>>> step) {
    List<KeyValue<String, V>> results = run(SALES, step);
    assertThat(results).extracting(KeyValue::key).containsOnly("x");
    return results.stream().map(KeyValue::value).toList();
  }

  private <O> List<O> run(
      List<Sale> sales, Function<KeyedStream<String, Sale>, StepStream<O>> step) {
    Pipeline pipeline = Pipeline.named("sales").parallelism(1);
    StepStream<O> stream = step.apply(byShop(pipeline, ListSource.of(SALE, sales)));
    Results<O> results = new Results<>(stream.codec());
    stream.sink("results", results.sink());
    simulation = Simulation.calm().withDeterminismCheck(1);
    simulation.start(pipeline).await();
    return results.records();
  }

  private <V> Map<String, V> reduced(String state, Codec<V> codec) {
    return simulation.scan("step", States.reducing(state, codec, (a, b) -> a), Codec.STRING);
  }

  private static KeyedStream<String, Sale> byShop(Pipeline pipeline, ListSource<Sale> sales) {
    return pipeline.source("sales", sales).keyBy(Sale::shop, Codec.STRING);
  }

  private static List<Sale> at(int... indexes) {
    return IntStream.of(indexes).mapToObj(SALES::get).toList();
  }

  private static Sale sale(String shop, long units) {
    return new Sale(shop, "", units, 0);
  }
}
