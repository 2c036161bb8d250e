package dev.apus.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of keyed state promises, apart from its time to live. */
class KeyedStateTest {
  private static final ValueSpec<String> VALUE = States.value("word", Codec.STRING);
  private static final ListSpec<String> LIST = States.list("words", Codec.STRING);
  private static final MapSpec<String, String> MAP =
      States.map("glossary", Codec.STRING, Codec.STRING);
  private static final ReducingSpec<String> REDUCING =
      States.reducing("text", Codec.STRING, String::concat);
  private static final AggregatingSpec<String, String, Integer> AGGREGATING =
      States.aggregating(
          "length", Codec.STRING, Aggregator.of(() -> "", String::concat, String::length));

  @Test
  void nullsAreRefusedWithTheStatesName() {
    assertRefused(VALUE, value -> value.set(null));
    assertRefused(LIST, list -> list.add(null));
    assertRefused(LIST, list -> list.addAll(Arrays.asList("a", null)));
    assertRefused(LIST, list -> list.addAll(null));
    assertRefused(LIST, list -> list.set(Arrays.asList("a", null)));
    assertRefused(LIST, list -> list.set(null));
    assertRefused(MAP, map -> map.put("a", null));
    assertRefused(MAP, map -> map.put(null, "a"));
    assertRefused(MAP, map -> map.get(null));
    assertRefused(MAP, map -> map.remove(null));
    assertRefused(REDUCING, text -> text.add(null));
    assertRefused(AGGREGATING, length -> length.add(null));
    assertRefused(
        States.<String>reducing("lost", Codec.STRING, (a, b) -> null),
        lost -> List.of("a", "b").forEach(lost::add));
    assertRefused(
        States.aggregating(
            "lost",
            Codec.STRING,
            Aggregator.<String, String, String>of(() -> "", (a, b) -> null, a -> a)),
        lost -> lost.add("a"));
  }

  @Test
  void aRefusedWriteChangesNothingEvenIfItIsCaught() {
    Rig<ListState<String>, List<String>> rig = new Rig<>(false, LIST);
    rig.write(list -> list.add("kept"));
    assertThat(rig.read(list -> catchThrowable(() -> list.addAll(Arrays.asList("a", null)))))
        .contains("State 'words'");
    assertThat(rig.read(ListState::get)).isEqualTo("[kept]");
  }

  @Test
  void stateIsEmptyAtFirstAndAfterClearAndThenItsKeyIsNotStored() {
    assertEmptied(VALUE, value -> value.set("a"), ValueState::clear);
    assertEmptied(LIST, list -> list.add("a"), ListState::clear);
    assertEmptied(LIST, list -> list.add("a"), list -> list.set(List.of()));
    assertEmptied(MAP, map -> map.put("a", "b"), MapState::clear);
    assertEmptied(MAP, map -> map.put("a", "b"), map -> map.remove("a"));
    assertEmptied(REDUCING, text -> text.add("a"), ReducingState::clear);
    assertEmptied(AGGREGATING, length -> length.add("a"), AggregatingState::clear);
  }

  @Test
  void aClearedKeyIsNotStoredUntilItsStateWouldHaveExpired() {
    Duration month = Duration.ofDays(30);
    for (TimeToLive life :
        List.of(TimeToLive.ofProcessingTime(month), TimeToLive.ofEventTime(month))) {
      assertEmptied(VALUE.expiring(life), value -> value.set("a"), ValueState::clear);
      assertEmptied(LIST.expiring(life), list -> list.add("a"), list -> list.set(List.of()));
      assertEmptied(MAP.expiring(life), map -> map.put("a", "b"), map -> map.remove("a"));
    }
  }

  @Test
  void emptyStateReadsAsAbsentOrAsAnEmptyCollection() {
    assertThat(new Rig<>(false, VALUE).read(value -> List.of(value.get(), value.orElse("none"))))
        .isEqualTo("[Optional.empty, none]");
    assertThat(new Rig<>(false, LIST).read(l -> List.of(l.get(), l.size(), l.isEmpty())))
        .isEqualTo("[[], 0, true]");
    assertThat(new Rig<>(false, MAP).read(m -> List.of(m.entries(), m.size(), m.isEmpty())))
        .isEqualTo("[[], 0, true]");
    assertThat(new Rig<>(false, REDUCING).read(ReducingState::get)).isEqualTo("Optional.empty");
  }

  @Test
  void theResultFunctionIsNotCalledOnAnEmptyState() {
    Aggregator<String, String, String> failing =
        Aggregator.of(
            () -> "",
            String::concat,
            text -> {
              throw new AssertionError("Asked for a result");
            });
    assertThat(
            new Rig<>(false, States.aggregating("text", Codec.STRING, failing))
                .read(AggregatingState::get))
        .isEqualTo("Optional.empty");
  }

  @Test
  void theOrderOfAMapDependsOnlyOnItsContent() {
    Rig<MapState<String, String>, Map<String, String>> direct = new Rig<>(false, MAP);
    direct.write(map -> List.of("Aa", "BB", "ab", "zz").forEach(key -> map.put(key, "v")));
    Rig<MapState<String, String>, Map<String, String>> roundabout = new Rig<>(true, MAP);
    roundabout.write(map -> List.of("zz", "gone", "BB").forEach(key -> map.put(key, "old")));
    roundabout.rescaled();
    roundabout.write(map -> map.remove("gone"));
    roundabout.write(map -> List.of("zz", "ab", "BB", "Aa").forEach(key -> map.put(key, "v")));
    assertThat(roundabout.read(MapState::entries))
        .isEqualTo(direct.read(MapState::entries))
        .isEqualTo("[Aa=v, BB=v, ab=v, zz=v]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAppendWritesOnlyItsElement(boolean swift) {
    Rig<ListState<String>, List<String>> rig = new Rig<>(swift, LIST);
    assertThat(rig.cost(list -> list.addAll(words(0, 2000)))).isGreaterThan(20_000);
    assertThat(rig.cost(list -> list.add("one more"))).isBetween(8L, 500L);
    assertThat(rig.read(ListState::size)).isEqualTo("2001");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPutOrARemovalWritesOnlyItsEntry(boolean swift) {
    Rig<MapState<String, String>, Map<String, String>> rig = new Rig<>(swift, MAP);
    assertThat(rig.cost(map -> words(0, 2000).forEach(word -> map.put(word, "v"))))
        .isGreaterThan(20_000);
    assertThat(rig.cost(map -> map.put("one more", "v"))).isBetween(8L, 500L);
    assertThat(rig.cost(map -> map.put("word-number-7", "w"))).isBetween(8L, 500L);
    assertThat(rig.cost(map -> map.remove("word-number-8"))).isBetween(8L, 500L);
    assertThat(rig.read(map -> List.of(map.size(), map.get("word-number-7"))))
        .isEqualTo("[2000, Optional[w]]");
  }

  @Test
  void changingWhatWasWrittenOrReadDoesNotChangeTheState() {
    assertThat(
            new Rig<>(false, States.value("value", Codec.INTS))
                .read(
                    value -> {
                      int[] written = {1};
                      value.set(written);
                      written[0] = 2;
                      value.get().orElseThrow()[0] = 3;
                      return value.get().orElseThrow()[0];
                    }))
        .isEqualTo("1");
    assertThat(
            new Rig<>(false, States.list("list", Codec.INTS))
                .read(
                    list -> {
                      int[] written = {1};
                      list.add(written);
                      written[0] = 2;
                      list.get().get(0)[0] = 3;
                      list.get().clear();
                      return list.get().get(0)[0];
                    }))
        .isEqualTo("1");
    assertThat(
            new Rig<>(false, States.map("map", Codec.INTS, Codec.INTS))
                .read(
                    map -> {
                      int[] written = {1};
                      map.put(written, written);
                      written[0] = 2;
                      map.entries().get(0).getKey()[0] = 3;
                      map.entries().get(0).getValue()[0] = 4;
                      return map.get(new int[] {1}).orElseThrow()[0];
                    }))
        .isEqualTo("1");
    assertThat(
            new Rig<>(false, States.reducing("fold", Codec.INTS, (a, b) -> b))
                .read(
                    fold -> {
                      fold.add(new int[] {1})[0] = 2;
                      return fold.get().orElseThrow()[0];
                    }))
        .isEqualTo("1");
  }

  @Test
  void k5AListThatIsEmittedIsNeitherChangedByItsStateNorChangesIt() {
    Codec<List<Integer>> numbers = Codec.listOf(Codec.INT);
    ValueSpec<List<Integer>> seen = States.value("seen", numbers);
    Simulation.forSeeds(
        15,
        simulation -> {
          Results<List<Integer>> results = new Results<>(numbers);
          Pipeline pipeline = Pipeline.named("lists").parallelism(1);
          var lists =
              pipeline
                  .source("numbers", ListSource.of(Codec.INT, List.of(4, 5, 6)))
                  .keyBy(number -> "k", Codec.STRING)
                  .swift(
                      "collect",
                      numbers,
                      (context, out) -> {
                        ValueState<List<Integer>> state = context.register(seen);
                        return number -> {
                          List<Integer> list = state.orElse(new ArrayList<>());
                          list.add(number);
                          state.set(list);
                          out.emit(list);
                          list.add(-1);
                        };
                      });
          lists.map("vandal", Codec.INT, list -> list.set(0, -2));
          lists.sink("results", results.sink());
          // Lost and late messages make the sink slow.
          simulation.start(pipeline).await();
          assertThat(results.records())
              .containsExactly(List.of(4), List.of(4, 5), List.of(4, 5, 6));
          assertThat(simulation.scan("collect", seen, Codec.STRING))
              .isEqualTo(Map.of("k", List.of(4, 5, 6)));
        });
  }

  @Test
  void oneNameWithAnotherKindTypeOrLifeIsAnErrorThatShowsBoth() {
    assertThatThrownBy(() -> registerBoth(VALUE, States.list("word", Codec.STRING)))
        .hasMessageContainingAll("'word'", "value state", "list state");
    assertThatThrownBy(() -> registerBoth(VALUE, States.value("word", Codec.LONG)))
        .hasMessageContainingAll("'word'", "" + Codec.STRING.schema(), "" + Codec.LONG.schema());
    assertThatThrownBy(
            () ->
                registerBoth(
                    VALUE.expiring(TimeToLive.ofProcessingTime(Duration.ofHours(1))),
                    VALUE.expiring(TimeToLive.ofProcessingTime(Duration.ofHours(2)))))
        .hasMessageContainingAll("'word'", "PT1H", "PT2H");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void j3TheLedgerFollowsTheLiveKeys(boolean swift) {
    Rig<ValueState<String>, String> rig = new Rig<>(swift, VALUE);
    rig.write(value -> value.set("alive"));
    for (int first = 0; first < 50_000; first += 5000) {
      rig.write(words(first, first + 5000), value -> value.set("used once"));
      rig.write(words(first, first + 5000), ValueState::clear);
    }
    // A restart reads this and nothing else, so it bounds the memory that one needs too.
    String ledger = rig.stored("/" + Rig.STEP + "/");
    assertThat(rig.simulation.written(Rig.STEP).bytes()).isGreaterThan(2_000_000);
    assertThat(ledger.length()).isLessThan(600_000);
    assertThat(rig.scan()).isEqualTo(Map.of(Rig.KEY, "alive"));
    assertThat(rig.rescaled()).contains(Rig.KEY).doesNotContain("word-number");
  }

  private static void registerBoth(KeyedSpec<?, ?> first, KeyedSpec<?, ?> second) {
    Pipeline pipeline = Pipeline.named("twice");
    pipeline
        .source("words", ListSource.of(Codec.STRING, List.of("a")))
        .keyBy(word -> word, Codec.STRING)
        .transform(
            "step",
            Codec.STRING,
            (context, out) -> {
              context.register(first);
              context.register(second);
              return out::emit;
            });
    Simulation.calm().start(pipeline).await();
  }

  private static <S, R> void assertRefused(KeyedSpec<S, R> spec, Consumer<S> action) {
    assertThatThrownBy(() -> new Rig<>(false, spec).write(action))
        .hasMessageContaining("State '" + spec.name() + "' was given null");
  }

  private static <S, R> void assertEmptied(
      KeyedSpec<S, R> spec, Consumer<S> fill, Consumer<S> empty) {
    Rig<S, R> rig = new Rig<>(false, spec);
    assertThat(rig.scan()).isEmpty();
    rig.write(fill);
    assertThat(rig.rescaled()).contains(Rig.KEY);
    rig.write(empty);
    assertThat(rig.scan()).isEmpty();
    assertThat(rig.rescaled()).doesNotContain(Rig.KEY);
  }

  private static List<String> words(int from, int until) {
    return IntStream.range(from, until).mapToObj(i -> "word-number-" + i).toList();
  }
}
