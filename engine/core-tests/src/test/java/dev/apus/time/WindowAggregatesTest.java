package dev.apus.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.CountedStream;
import dev.apus.DataStream;
import dev.apus.KeyValue;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.WindowedStream;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The ready-made results of windows equal those of a function of each window's records. */
class WindowAggregatesTest {
  record Reading(int sensor, long time, long value) {}

  static Stream<Windows> windows() {
    Duration size = Duration.ofMillis(50);
    return Stream.of(
        Windows.tumbling(size),
        Windows.sliding(size, Duration.ofMillis(20)),
        Windows.sliding(size, Duration.ofMillis(70)),
        Windows.sessions(Duration.ofMillis(15)));
  }

  @ParameterizedTest
  @MethodSource("windows")
  void inEventTime(Windows windows) {
    Simulation.forSeeds(
        3,
        simulation -> {
          Pipeline pipeline = Pipeline.named("windows").parallelism(2);
          WindowedStream<Integer, Reading> cut =
              readings(pipeline, simulation.random()).window(windows);
          Results<WindowResult<Integer, List<Reading>>> whole =
              collect(
                  cut.apply(
                      "whole",
                      WindowResult.codec(Codec.INT, Codec.listOf(Codec.of(Reading.class))),
                      (key, window, records, out) ->
                          out.accept(new WindowResult<>(key, window, records))),
                  "whole");
          Map<Results<? extends WindowResult<Integer, ?>>, Function<LongSummaryStatistics, Object>>
              expected =
                  Map.of(
                      collect(cut.count("count"), "count"), LongSummaryStatistics::getCount,
                      collect(cut.sum("sum", Reading::value), "sum"), LongSummaryStatistics::getSum,
                      collect(cut.sumDouble("real", Reading::value), "real"),
                          all -> (double) all.getSum(),
                      collect(cut.average("mean", Reading::value), "mean"),
                          LongSummaryStatistics::getAverage,
                      collect(cut.min("min", Reading::value), "min"), LongSummaryStatistics::getMin,
                      collect(
                              cut.max("max", reading -> Instant.ofEpochMilli(reading.value)),
                              "max"),
                          all -> Instant.ofEpochMilli(all.getMax()),
                      collect(
                              cut.fold("fold", 100L, (sum, reading) -> sum + reading.value),
                              "fold"),
                          all -> 100 + all.getSum());

          simulation.start(pipeline).await();

          assertThat(whole.size()).isGreaterThan(10);
          expected.forEach(
              (results, function) ->
                  assertThat(List.<Object>copyOf(results.records()))
                      .containsExactlyInAnyOrderElementsOf(
                          whole.records().stream()
                              .map(
                                  all ->
                                      new WindowResult<>(
                                          all.key(),
                                          all.window(),
                                          function.apply(
                                              all.value().stream()
                                                  .mapToLong(Reading::value)
                                                  .summaryStatistics())))
                              .toList()));
        });
  }

  @Test
  void inWindowsOfACount() {
    Pipeline pipeline = Pipeline.named("windows").parallelism(1);
    CountedStream<String, Long> cut =
        pipeline
            .source("in", ListSource.bounded(Codec.LONG).add("p0", List.of(3L, 1L, 8L, 4L)))
            .keyBy(any -> "")
            .countWindow(2);
    Results<KeyValue<String, Double>> means = collect(cut.average("mean", value -> value), "mean");
    Results<KeyValue<String, Long>> least = collect(cut.min("min", value -> value), "min");
    Results<KeyValue<String, String>> texts =
        collect(cut.fold("fold", ">", (text, value) -> text + value), "fold");

    Simulation.calm().start(pipeline).await();

    assertThat(means.records()).extracting(KeyValue::value).containsExactly(2.0, 6.0);
    assertThat(least.records()).extracting(KeyValue::value).containsExactly(1L, 4L);
    assertThat(texts.records()).extracting(KeyValue::value).containsExactly(">31", ">84");
  }

  @Test
  void eachKeyAndWindowBeginsWithItsOwnCopyOfAMutableValue() {
    Pipeline pipeline = Pipeline.named("windows").parallelism(1);
    KeyedStream<Integer, Reading> readings = readings(pipeline, new Random(1));
    long[] initial = {0};
    BiFunction<long[], Reading, long[]> count =
        (counts, reading) -> {
          counts[0]++;
          return counts;
        };
    readings.fold("running", initial, count);
    Results<WindowResult<Integer, long[]>> counts =
        collect(
            readings.window(Windows.tumbling(Duration.ofMillis(50))).fold("fold", initial, count),
            "fold");

    Simulation.calm().start(pipeline).await();

    assertThat(initial).containsExactly(0);
    assertThat(counts.records().stream().mapToLong(result -> result.value()[0]).sum())
        .isEqualTo(200);
  }

  @Test
  void aStoredSumIsNotContinuedAsAMinimum() {
    Windows windows = Windows.tumbling(Duration.ofMillis(50));
    Pipeline summing = Pipeline.named("windows");
    readings(summing, new Random(1)).window(windows).sum("result", Reading::value);
    Pipeline least = Pipeline.named("windows");
    readings(least, new Random(1)).window(windows).min("result", Reading::value);
    Simulation simulation = Simulation.calm();
    simulation.start(summing).drain();

    assertThatThrownBy(() -> simulation.start(least)).hasMessageContainingAll("'sum'", "'min'");
  }

  private static KeyedStream<Integer, Reading> readings(Pipeline pipeline, Random random) {
    List<Reading> all =
        IntStream.range(0, 200)
            .mapToObj(
                i ->
                    new Reading(
                        random.nextInt(3), 4L * i + random.nextInt(30), random.nextInt(200) - 100))
            .toList();
    return pipeline
        .source("in", ListSource.bounded(Codec.of(Reading.class)).add("p0", all))
        .watermarks(Watermarks.ofMillis(Reading::time, Duration.ofMillis(30)))
        .keyBy(Reading::sensor);
  }

  private static <T> Results<T> collect(DataStream<T> stream, String name) {
    Results<T> results = new Results<>(stream.codec());
    stream.sink(name + "-out", results.sink());
    return results;
  }
}
