package dev.apus.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Join;
import dev.apus.JoinStream;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.internal.simulation.Simulation;
import dev.apus.simulation.StoredKeys;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins give what nested loops do, whatever the parallelism, the timing and the crashes. */
class JoinsTest {
  enum Kind {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void anIntervalJoinPairsRecordsThatAreClose(Kind kind) {
    Simulation.forSeeds(
        30,
        simulation -> {
          long lower = simulation.random().nextInt(30) - 20;
          long upper = lower + simulation.random().nextInt(20);
          check(
              simulation,
              kind,
              (first, second) ->
                  first.join(second, Duration.ofMillis(lower), Duration.ofMillis(upper)),
              (first, second) ->
                  pairs(
                      kind,
                      first,
                      second,
                      (a, b) ->
                          a.key().equals(b.key())
                              && b.time() >= a.time() + lower
                              && b.time() <= a.time() + upper));
        });
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void aWindowJoinPairsRecordsOfOneWindow(Kind kind) {
    Simulation.forSeeds(
        30,
        simulation -> {
          Windows windows = BatchWindows.any(simulation.random());
          check(
              simulation,
              kind,
              (first, second) -> first.join(second, windows),
              (first, second) -> {
                Set<Event> firsts = Collections.newSetFromMap(new IdentityHashMap<>());
                firsts.addAll(first);
                return BatchWindows.of(
                        windows, Stream.concat(first.stream(), second.stream()).toList())
                    .values()
                    .stream()
                    .map(held -> held.stream().collect(Collectors.partitioningBy(firsts::contains)))
                    .flatMap(
                        sides ->
                            pairs(kind, sides.get(true), sides.get(false), (a, b) -> true).stream())
                    .toList();
              });
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWindowOfVeryManyPairsGivesThemInSeveralFirings(boolean inSessions) {
    int side = 300;
    Duration span = Duration.ofMillis(side);
    List<Event> events =
        IntStream.range(0, side + 2)
            .mapToObj(i -> new Event("k", i < side ? i : 3L * side, i))
            .toList();
    Simulation.forSeeds(
        3,
        simulation -> {
          Results<Integer> results = new Results<>(Codec.INT);
          Disorder.run(
              simulation,
              pipeline ->
                  Event.keyed(pipeline, "a", ListSource.of(Event.CODEC, events), 0)
                      .join(
                          Event.keyed(pipeline, "b", ListSource.of(Event.CODEC, events), 0),
                          inSessions ? Windows.sessions(span) : Windows.tumbling(span))
                      .inner("join", Codec.INT, (a, b) -> 1000 * a.id() + b.id())
                      .sink("results", results.sink()));

          assertThat(results.records().stream().sorted().toList())
              .isEqualTo(
                  IntStream.range(0, 1000 * (side + 2))
                      .filter(pair -> pair % 1000 < side + 2)
                      .filter(pair -> (pair / 1000 < side) == (pair % 1000 < side))
                      .boxed()
                      .toList());
          assertThat(StoredKeys.count(simulation, "join")).isZero();
        });
  }

  @Test
  void anIntervalJoinWaitsForItsSink() {
    List<Event> events = IntStream.range(0, 2000).mapToObj(i -> new Event("k", 0, i)).toList();
    AtomicLong pairs = new AtomicLong();
    Pipeline pipeline = Pipeline.named("time").parallelism(1);
    Event.keyed(pipeline, "a", ListSource.of(Event.CODEC, events), 0)
        .join(
            Event.keyed(pipeline, "b", ListSource.of(Event.CODEC, events), 0),
            Duration.ZERO,
            Duration.ZERO)
        .inner("join", Codec.LONG, (a, b) -> pairs.incrementAndGet())
        .rebalance()
        .sink("results", Sinks.discarding());
    Simulation simulation = Simulation.calm();
    simulation.drop(message -> message.recipient().computation().equals("results"));
    simulation.start(pipeline).runFor(10_000);
    assertThat(pairs).hasValueBetween(1, 8192 * 34);

    simulation.drop(message -> false);
    simulation.await();
    assertThat(simulation.status().committed("results")).isEqualTo(2000 * 2000);
  }

  @Test
  void aWindowJoinWaitsForItsSink() {
    List<Event> events = IntStream.range(0, 3000).mapToObj(i -> new Event("k", 0, i)).toList();
    AtomicLong pairs = new AtomicLong();
    Pipeline pipeline = Pipeline.named("time").parallelism(1);
    Event.keyed(pipeline, "a", ListSource.of(Event.CODEC, events), 0)
        .join(
            Event.keyed(pipeline, "b", ListSource.of(Event.CODEC, events), 0),
            Windows.tumbling(Duration.ofHours(1)))
        .inner("join", Codec.LONG, (a, b) -> pairs.incrementAndGet())
        .rebalance()
        .sink("results", Sinks.discarding());
    Simulation simulation = Simulation.calm();
    simulation.drop(message -> message.recipient().computation().equals("results"));
    simulation.start(pipeline).runFor(10_000);

    assertThat(pairs).hasValueBetween(1, 3_000_000);
  }

  @Test
  void noResultOfAJoinIsLateForAWindowAfterIt() {
    Simulation.forSeeds(
        150,
        simulation -> {
          Disorder first = new Disorder(simulation.random());
          Disorder second = new Disorder(simulation.random());
          Disorder.run(
              simulation,
              pipeline ->
                  joined(
                          Kind.FULL,
                          first
                              .keyed(pipeline, "a")
                              .join(
                                  second.keyed(pipeline, "b"),
                                  Duration.ofMillis(-9),
                                  Duration.ofMillis(-2)))
                      .keyBy(pair -> 0, Codec.INT)
                      .window(Windows.tumbling(Duration.ofMillis(5)))
                      .reduce("after", (a, b) -> a));

          assertThat(simulation.status().emitted("after", "out")).isPositive();
          assertThat(simulation.status().emitted("after", "late")).isZero();
        });
  }

  @Test
  void theLastWindowsOfAShortInputAreNotLateForAJoinWithALongOne() {
    Simulation.forSeeds(
        60,
        simulation -> {
          Disorder first = new Disorder(simulation.random());
          ListSource<Event> longer =
              ListSource.of(
                  Event.CODEC,
                  IntStream.range(0, 60).mapToObj(i -> new Event("k0", 20L * i, i)).toList());
          Disorder.run(
              simulation,
              pipeline ->
                  joined(
                      Kind.INNER,
                      first
                          .keyed(pipeline, "a")
                          .window(Windows.tumbling(Duration.ofMillis(50)))
                          .reduce("window", (a, b) -> a)
                          .map("events", Event.CODEC, WindowResult::value)
                          .keyBy(Event::key, Codec.STRING)
                          .join(
                              Event.keyed(pipeline, "b", longer, 0),
                              Duration.ZERO,
                              Duration.ZERO)));

          assertThat(simulation.status().emitted("window", "out")).isPositive();
          assertThat(simulation.status().emitted("join", "late.first")).isZero();
        });
  }

  @Test
  void aLookUpSeesTheUpdatesAndDeletesThatCameBefore() {
    ListSource<Event> orders = ListSource.following(Event.CODEC);
    ListSource<Event> prices = ListSource.following(Event.CODEC);
    Results<Long> found = new Results<>(Codec.LONG);
    Pipeline pipeline = Pipeline.named("look-up");
    pipeline
        .source("orders", orders)
        .keyBy(Event::key, Codec.STRING)
        .lookUp(
            "price",
            pipeline.source("prices", prices).keyBy(Event::key, Codec.STRING),
            price -> price.time() < 0,
            Codec.LONG,
            (order, price) -> price.map(Event::time).orElse(0L))
        .sink("found", found.sink());
    Simulation simulation = new Simulation(1);
    for (String update : List.of("b@9", "a@5", "a@7", "a@-1")) {
      prices.add("p0", Event.parse(update));
      simulation.start(pipeline).catchUp();
      orders.add("p0", Event.parse("a@0"));
      simulation.start(pipeline).catchUp();
    }

    assertThat(found.records()).containsExactly(0L, 5L, 7L, 0L);
    assertThat(StoredKeys.count(simulation, "price")).isEqualTo(1);
  }

  private static void check(
      Simulation simulation,
      Kind kind,
      BiFunction<KeyedStream<String, Event>, KeyedStream<String, Event>, Join<String, Event, Event>>
          join,
      BiFunction<List<Event>, List<Event>, List<String>> expected) {
    Disorder first = new Disorder(simulation.random());
    Disorder second = new Disorder(simulation.random());
    Results<String> results = new Results<>(Codec.STRING);
    Results<Event> late = new Results<>(Event.CODEC);
    Disorder.run(
        simulation,
        pipeline -> {
          JoinStream<String, Event, Event> joined =
              joined(kind, join.apply(first.keyed(pipeline, "a"), second.keyed(pipeline, "b")));
          joined.sink("results", results.sink());
          joined.lateSecond().sink("late", late.sink());
        });

    assertThat(results.records())
        .containsExactlyInAnyOrderElementsOf(expected.apply(first.onTime, second.onTime));
    assertThat(late.records()).containsExactlyInAnyOrderElementsOf(second.late);
    assertThat(simulation.status().late()).isEqualTo(first.late.size() + second.late.size());
    assertThat(StoredKeys.count(simulation, "join")).isZero();
  }

  private static JoinStream<String, Event, Event> joined(
      Kind kind, Join<String, Event, Event> join) {
    return switch (kind) {
      case INNER ->
          join.inner("join", Codec.STRING, (a, b) -> show(Optional.of(a), Optional.of(b)));
      case LEFT -> join.leftOuter("join", Codec.STRING, (a, b) -> show(Optional.of(a), b));
      case RIGHT -> join.rightOuter("join", Codec.STRING, (a, b) -> show(a, Optional.of(b)));
      case FULL -> join.fullOuter("join", Codec.STRING, JoinsTest::show);
    };
  }

  private static List<String> pairs(
      Kind kind, List<Event> first, List<Event> second, BiPredicate<Event, Event> match) {
    List<String> pairs = new ArrayList<>();
    for (Event a : first) {
      second.stream()
          .filter(b -> match.test(a, b))
          .forEach(b -> pairs.add(show(Optional.of(a), Optional.of(b))));
      if ((kind == Kind.LEFT || kind == Kind.FULL)
          && second.stream().noneMatch(b -> match.test(a, b))) {
        pairs.add(show(Optional.of(a), Optional.empty()));
      }
    }
    for (Event b : second) {
      if ((kind == Kind.RIGHT || kind == Kind.FULL)
          && first.stream().noneMatch(a -> match.test(a, b))) {
        pairs.add(show(Optional.empty(), Optional.of(b)));
      }
    }
    return pairs;
  }

  private static String show(Optional<Event> first, Optional<Event> second) {
    return first.map(Event::id).orElse(-1) + "+" + second.map(Event::id).orElse(-1);
  }
}
