package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.MapSpec;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A migration that leaves each subtask its keys converts the ledgers change by change. */
class ConvertedLedgersTest {
  private static final int KEYS = 40;
  private static final int GENERATIONS = 6;

  private final ListSource<Integer> numbers = ListSource.following(Codec.INT);

  /** Each generation stores its numbers in another form, so every value is converted each time. */
  private static Codec<Long> codecOf(int generation) {
    return generation % 2 == 0
        ? Codec.LONG
        : Codec.STRING.asImmutable(Long::valueOf, String::valueOf);
  }

  @Test
  void changesWhoseBeginningWasCleanedAwayAreConvertedToo() {
    Simulation.forSeeds(
        12,
        simulation -> {
          ListSource<Integer> source = ListSource.following(Codec.INT);
          Map<Integer, List<Long>> lists = new HashMap<>();
          Map<Integer, Map<Integer, Long>> maps = new HashMap<>();
          for (int generation = 0; generation < GENERATIONS; generation++) {
            simulation.start(collecting(source, generation));
            for (int burst = 0; burst < 8; burst++) {
              List<Integer> added = simulation.random().ints(25, 0, 1000).boxed().toList();
              source.add("p0", added);
              added.forEach(number -> apply(number, lists, maps));
              simulation.runFor(simulation.random().nextInt(60));
            }
            simulation.catchUp();
          }
          simulation.start(collecting(source, GENERATIONS)).restart();

          maps.values().removeIf(Map::isEmpty);
          assertThat(simulation.scan("keep", listIn(GENERATIONS), Codec.INT)).isEqualTo(lists);
          assertThat(simulation.scan("keep", mapIn(GENERATIONS), Codec.INT)).isEqualTo(maps);
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ledgersStayNearTheSizeOfTheirStateHoweverOftenTheyAreMigrated(boolean keepsHistory) {
    Simulation simulation = Simulation.calm();
    ValueSpec<String> text = States.value("text", Codec.STRING);
    int keys = 400;
    int valueBytes = 4000;
    for (int generation = 0; generation < 40; generation++) {
      Pipeline pipeline = Pipeline.named("texts").parallelism(1);
      pipeline.retainHistory(Duration.ofDays(keepsHistory ? 7 : 0));
      pipeline
          .source("numbers", numbers)
          .keyBy(number -> number % keys, Codec.INT)
          .<Long>transform(
              "keep",
              Codec.LONG,
              (context, out) -> {
                ValueState<String> state = context.register(text);
                return number -> state.set("x".repeat(valueBytes));
              })
          .sink("out" + generation, Sinks.discarding());
      // Too few changes in any one generation to earn a whole round of compaction.
      numbers.add("p0", IntStream.range(0, generation == 0 ? keys : keys / 2).boxed().toList());
      simulation.start(pipeline).catchUp();
    }

    assertThat(simulation.ledgers().get("texts/40/keep/0"))
        .extracting(LedgerRecord::payload)
        .satisfies(
            payloads ->
                assertThat(payloads.stream().mapToLong(payload -> payload.length).sum())
                    .isLessThan(6L * keys * valueBytes));
  }

  @Test
  void aStepThatLosesItsKeysKeepsNoneOfThem() {
    Simulation simulation = Simulation.calm();
    numbers.add("p0", List.of(1, 2, 3));
    simulation.start(collecting(numbers, 0)).catchUp();
    Results<Integer> results = new Results<>(Codec.INT);
    Pipeline unkeyed =
        Pipeline.named("collecting")
            .parallelism(2)
            .dropState("keep", "list")
            .dropState("keep", "map");
    unkeyed
        .source("numbers", numbers)
        .<Integer>transform("keep", Codec.INT, (context, out) -> out::emit)
        .sink("out", results.sink());

    numbers.add("p0", List.of(4));
    simulation.start(unkeyed).catchUp();

    assertThat(results.records()).containsExactly(4);
  }

  @Test
  void aConvertedValueThatCannotBeStoredIsNotTakenForDamage() {
    record Named(String name) {}
    ListSpec<Named> list =
        States.list("list", Codec.ofRecord(Named.class))
            .migrating(Codec.LONG, old -> new Named(null));
    Simulation simulation = Simulation.calm();
    numbers.add("p0", List.of(1));
    simulation.start(collecting(numbers, 0)).catchUp();
    Pipeline next = Pipeline.named("collecting").parallelism(2).dropState("keep", "map");
    next.source("numbers", numbers)
        .keyBy(number -> number % KEYS, Codec.INT)
        .<Long>transform(
            "keep",
            Codec.LONG,
            (context, out) -> {
              context.register(list);
              return number -> {};
            });

    assertThatThrownBy(() -> simulation.start(next))
        .hasMessageContaining(
            "State 'list' of step 'keep' holds a value that its codec cannot store");
  }

  private static ListSpec<Long> listIn(int generation) {
    return States.list("list", codecOf(generation)).migrating(codecOf(generation + 1), old -> old);
  }

  private static MapSpec<Integer, Long> mapIn(int generation) {
    return States.map("map", Codec.INT, codecOf(generation))
        .migrating(codecOf(generation + 1), old -> old);
  }

  private static Pipeline collecting(ListSource<Integer> source, int generation) {
    Pipeline pipeline = Pipeline.named("collecting").parallelism(2);
    pipeline
        .source("numbers", source)
        .keyBy(number -> number % KEYS, Codec.INT)
        .<Long>transform(
            "keep",
            Codec.LONG,
            (context, out) -> {
              ListState<Long> list = context.register(listIn(generation));
              MapState<Integer, Long> map = context.register(mapIn(generation));
              return number -> {
                list.add((long) number);
                if (number % 3 == 0) {
                  map.remove(number % 7);
                } else {
                  map.put(number % 7, (long) number);
                }
              };
            });
    return pipeline;
  }

  private static void apply(
      int number, Map<Integer, List<Long>> lists, Map<Integer, Map<Integer, Long>> maps) {
    lists.computeIfAbsent(number % KEYS, key -> new ArrayList<>()).add((long) number);
    Map<Integer, Long> map = maps.computeIfAbsent(number % KEYS, key -> new HashMap<>());
    if (number % 3 == 0) {
      map.remove(number % 7);
    } else {
      map.put(number % 7, (long) number);
    }
  }
}
