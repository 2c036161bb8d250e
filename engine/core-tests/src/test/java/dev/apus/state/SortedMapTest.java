package dev.apus.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.StoredState;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sorted map gives what a {@link TreeMap} does. */
class SortedMapTest {
  @Test
  void numbersTimesAndTextAreInTheirNaturalOrder() {
    compare(Long.class, random -> random.nextLong() >> random.nextInt(64));
    compare(Integer.class, random -> random.nextInt(600) - 300);
    compare(Double.class, random -> random.nextGaussian() * 1000);
    compare(Instant.class, random -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(1000)));
    compare(LocalDate.class, random -> LocalDate.ofEpochDay(random.nextInt(9000) - 4500));
    compare(
        String.class,
        random ->
            random
                .ints(random.nextInt(4), 0, 5)
                .mapToObj(i -> String.valueOf("\0abé\uffff".charAt(i)))
                .collect(Collectors.joining()));
  }

  @Test
  void anEqualNumberOfAnotherScaleIsAtTheKey() {
    List<String> found =
        run(
            States.sortedMap("map", BigDecimal.class, String.class),
            List.of(0),
            (map, step) -> {
              map.put(new BigDecimal("2.50"), "equal");
              map.put(new BigDecimal("2"), "less");
              map.put(new BigDecimal("10"), "more");
              return Stream.of("2.5", "2.500")
                  .map(BigDecimal::new)
                  .map(
                      key ->
                          map.floor(key).orElseThrow().getValue()
                              + " "
                              + map.ceiling(key).orElseThrow().getValue())
                  .toList()
                  .toString();
            });

    assertThat(found).containsExactly("[equal equal, equal equal]");
  }

  @Test
  void anEntryThatHasExpiredIsPassedOver() {
    SortedMapSpec<Long, String> spec =
        States.sortedMap("map", Long.class, String.class)
            .expiring(TimeToLive.ofEventTime(Duration.ofMillis(1000)));
    Pipeline pipeline = Pipeline.named("sorted").parallelism(1);
    ListSource<Long> times = ListSource.following(Codec.LONG);
    Results<String> results = new Results<>(Codec.STRING);
    pipeline
        .source("in", times)
        .watermarks(Watermarks.ofMillis(time -> time, Duration.ZERO))
        .keyBy(any -> "")
        .swift(
            "map",
            String.class,
            (context, out) -> {
              SortedMapState<Long, String> map = context.register(spec);
              return time -> {
                out.emit(map.floor(0L).map(Map.Entry::getValue).orElse("none"));
                map.put(-time, "from " + time);
              };
            })
        .sink("out", results.sink());
    Simulation simulation = Simulation.calm().start(pipeline);
    for (long time : new long[] {1, 500, 1002, 1003}) {
      times.add("p0", List.of(time));
      simulation.runFor(200);
    }

    assertThat(results.records()).startsWith("none", "from 1").endsWith("from 500");
  }

  @Test
  void toolsShowItsKeysAsText(@TempDir Path folder) {
    SortedMapSpec<Integer, String> spec = States.sortedMap("map", Integer.class, String.class);
    Pipeline pipeline = Pipeline.named("sorted");
    KeyedStream<String, Integer> numbers =
        pipeline
            .source("in", ListSource.bounded(Codec.INT).add("p0", List.of(200, -5, 3)))
            .keyBy(any -> "k");
    numbers.swift(
        "map",
        String.class,
        (context, out) -> {
          SortedMapState<Integer, String> map = context.register(spec);
          return number -> map.put(number, "v");
        });
    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(pipeline);
      job.await();
      List<StoredState.Row> stored = new ArrayList<>();
      engine.journal().state("sorted").forKey("k", stored::add);

      assertThat(numbers.state(spec).in(job).get("k").orElseThrow().keySet())
          .containsExactly(-5, 3, 200);
      assertThat(stored)
          .isEqualTo(Engine.await(job.inspect("k")))
          .singleElement()
          .extracting(StoredState.Row::value)
          .asString()
          .containsSubsequence("{-5: ", "3: ", "200: ");
    }
  }

  @Test
  void keysWithoutANaturalOrderAreRefused() {
    assertThatThrownBy(() -> States.sortedMap("map", UUID.class, Long.class))
        .hasMessageContaining("numbers, times or text");
  }

  private static <K extends Comparable<? super K>> void compare(
      Class<K> type, Function<Random, K> keys) {
    Random random = new Random(7);
    List<K> all = Stream.generate(() -> keys.apply(random)).limit(300).toList();
    TreeMap<K, String> model = new TreeMap<>();
    List<String> expected = new ArrayList<>();
    for (int step = 0; step < all.size(); step++) {
      K key = all.get(step);
      expected.add(
          Arrays.asList(
                  model.floorEntry(key),
                  model.ceilingEntry(key),
                  model.firstEntry(),
                  model.lastEntry())
              .toString());
      model.put(key, "" + step);
    }

    List<String> found =
        run(
            States.sortedMap("map", type, String.class),
            IntStream.range(0, all.size()).boxed().toList(),
            (map, step) -> {
              K key = all.get(step);
              String around =
                  Stream.of(map.floor(key), map.ceiling(key), map.firstEntry(), map.lastEntry())
                      .map(entry -> entry.orElse(null))
                      .toList()
                      .toString();
              map.put(key, "" + step);
              return around;
            });

    assertThat(found).isEqualTo(expected);
  }

  private static <K> List<String> run(
      SortedMapSpec<K, String> spec,
      List<Integer> steps,
      BiFunction<SortedMapState<K, String>, Integer, String> code) {
    Pipeline pipeline = Pipeline.named("sorted").parallelism(1);
    Results<String> results = new Results<>(Codec.STRING);
    pipeline
        .source("in", ListSource.bounded(Codec.INT).add("p0", steps))
        .keyBy(any -> "")
        .swift(
            "map",
            String.class,
            (context, out) -> {
              SortedMapState<K, String> map = context.register(spec);
              return step -> out.emit(code.apply(map, step));
            })
        .sink("out", results.sink());
    new Simulation(3).start(pipeline).await();
    return results.records();
  }
}
