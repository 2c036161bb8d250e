package dev.apus.state;

import static dev.apus.time.TimeDomain.EVENT_TIME;
import static dev.apus.time.TimeDomain.PROCESSING_TIME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** State lives for 100 seconds here, in each kind of time and of step. */
class TimeToLiveTest {
  private static final ValueSpec<String> VALUE = States.value("value", Codec.STRING);
  private static final ListSpec<String> LIST = States.list("list", Codec.STRING);
  private static final MapSpec<String, String> MAP = States.map("map", Codec.STRING, Codec.STRING);
  private static final ReducingSpec<Long> SUM = States.reducing("sum", Codec.LONG, Long::sum);
  private static final String ABSENT = "Optional.empty";

  record Setting(TimeDomain domain, boolean swift) {
    TimeToLive life() {
      return life(100);
    }

    TimeToLive life(long seconds) {
      Duration duration = Duration.ofSeconds(seconds);
      return domain == EVENT_TIME
          ? TimeToLive.ofEventTime(duration)
          : TimeToLive.ofProcessingTime(duration);
    }

    /** Moves time from one second of the test to another. */
    void pass(Rig<?, ?> rig, long from, long to) {
      if (domain == EVENT_TIME) {
        rig.atEventTime(to * 1000);
      } else {
        rig.idle((to - from) * 1000);
      }
    }
  }

  static Stream<Setting> settings() {
    return Stream.of(TimeDomain.values())
        .flatMap(domain -> Stream.of(new Setting(domain, false), new Setting(domain, true)));
  }

  @ParameterizedTest
  @MethodSource("settings")
  void aWriteRefreshesAndAReadDoesNot(Setting in) {
    var rig = new Rig<>(in.swift, VALUE.expiring(in.life()));
    rig.write(value -> value.set("a"));
    in.pass(rig, 0, 60);
    rig.write(value -> value.set("b"));
    in.pass(rig, 60, 120);
    assertThat(rig.read(ValueState::get)).isEqualTo("Optional[b]");
    in.pass(rig, 120, 170);
    assertThat(rig.read(ValueState::get)).isEqualTo(ABSENT);
  }

  @ParameterizedTest
  @MethodSource("settings")
  void aReadRefreshesIfAskedButAQueryNever(Setting in) {
    var rig = new Rig<>(in.swift, VALUE.expiring(in.life().refreshedByReads()));
    rig.write(value -> value.set("a"));
    in.pass(rig, 0, 60);
    assertThat(rig.read(ValueState::get)).isEqualTo("Optional[a]");
    in.pass(rig, 60, 120);
    assertThat(rig.scan()).containsOnlyKeys(Rig.KEY);
    in.pass(rig, 120, 170);
    assertThat(rig.read(ValueState::get)).isEqualTo(ABSENT);
  }

  @ParameterizedTest
  @MethodSource("settings")
  void aReadRefreshesTheElementsAndEntriesThatItSees(Setting in) {
    var list = new Rig<>(in.swift, LIST.expiring(in.life().refreshedByReads()));
    list.write(state -> state.add("a"));
    in.pass(list, 0, 60);
    list.read(ListState::get);
    in.pass(list, 60, 120);
    assertThat(list.read(ListState::get)).isEqualTo("[a]");

    var map = new Rig<>(in.swift, MAP.expiring(in.life().refreshedByReads()));
    map.write(state -> List.of("a", "b", "c", "d").forEach(key -> state.put(key, "v")));
    in.pass(map, 0, 60);
    map.read(state -> List.of(state.get("a"), state.contains("b"), state.ceiling("c")));
    in.pass(map, 60, 120);
    assertThat(map.read(MapState::entries)).isEqualTo("[a=v, b=v, c=v]");
  }

  @ParameterizedTest
  @MethodSource("settings")
  void listElementsExpireOneByOne(Setting in) {
    var rig = new Rig<>(in.swift, LIST.expiring(in.life()));
    rig.write(list -> list.add("a"));
    in.pass(rig, 0, 10);
    rig.write(list -> list.add("b"));
    in.pass(rig, 10, 104);
    assertThat(rig.read(l -> List.of(l.get(), l.size(), l.isEmpty()))).isEqualTo("[[b], 1, false]");
    // Removal is done in passes, and the next is yet to come.
    in.pass(rig, 104, 115);
    assertThat(rig.read(l -> List.of(l.get(), l.size(), l.isEmpty()))).isEqualTo("[[], 0, true]");
    assertThat(rig.scan()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("settings")
  void mapEntriesExpireOneByOne(Setting in) {
    var rig = new Rig<>(in.swift, MAP.expiring(in.life()));
    rig.write(map -> List.of("a", "b").forEach(key -> map.put(key, "old")));
    in.pass(rig, 0, 10);
    rig.write(map -> map.put("b", "new"));
    in.pass(rig, 10, 104);
    assertThat(rig.read(m -> List.of(m.entries(), m.size()))).isEqualTo("[[b=new], 1]");
    in.pass(rig, 104, 115);
    assertThat(rig.read(m -> List.of(m.entries(), m.entries("a", "z"), m.size(), m.isEmpty())))
        .isEqualTo("[[], [], 0, true]");
    assertThat(rig.read(m -> List.of(m.contains("b"), m.get("b"), m.ceiling("a"))))
        .isEqualTo("[false, Optional.empty, Optional.empty]");
    assertThat(rig.scan()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("settings")
  void anExpiredFoldBeginsAgain(Setting in) {
    Aggregator<Long, Long, Long> counting = Aggregator.of(() -> 0L, (n, input) -> n + 1, n -> n);
    var sum = new Rig<>(in.swift, SUM.expiring(in.life()));
    var count =
        new Rig<>(in.swift, States.aggregating("count", Codec.LONG, counting).expiring(in.life()));
    sum.write(state -> state.add(5L));
    count.write(state -> state.add(5L));
    in.pass(sum, 0, 110);
    in.pass(count, 0, 110);
    assertThat(sum.read(state -> state.add(2L))).isEqualTo("2");
    assertThat(count.read(state -> state.add(2L))).isEqualTo("1");
  }

  @ParameterizedTest
  @MethodSource("settings")
  void whatHasExpiredIsRemovedWithoutBeingRead(Setting in) {
    var value = new Rig<>(in.swift, VALUE.expiring(in.life()));
    value.write(state -> state.set("a"));
    assertThat(value.rescaled()).contains(Rig.KEY);
    in.pass(value, 0, 110);
    assertThat(value.rescaled()).doesNotContain(Rig.KEY);

    var list = new Rig<>(in.swift, LIST.expiring(in.life()));
    list.write(state -> state.add("the first"));
    in.pass(list, 0, 60);
    list.write(state -> state.add("the second"));
    in.pass(list, 60, 110);
    assertThat(list.rescaled()).contains("the second").doesNotContain("the first");
    in.pass(list, 110, 200);
    assertThat(list.rescaled()).doesNotContain(Rig.KEY);

    var map = new Rig<>(in.swift, MAP.expiring(in.life()));
    map.write(state -> state.put("a", "the first"));
    in.pass(map, 0, 60);
    map.write(state -> state.put("b", "the second"));
    in.pass(map, 60, 110);
    assertThat(map.rescaled()).contains("the second").doesNotContain("the first");
    in.pass(map, 110, 200);
    assertThat(map.rescaled()).doesNotContain(Rig.KEY);
  }

  @ParameterizedTest
  @MethodSource("settings")
  void aLongerLifeAppliesToWhatIsStored(Setting in) {
    var rig = new Rig<>(in.swift, VALUE.expiring(in.life()));
    rig.write(value -> value.set("a"));
    rig.redeclare(VALUE.expiring(in.life(150)));
    in.pass(rig, 0, 120);
    assertThat(rig.read(ValueState::get)).isEqualTo("Optional[a]");
    in.pass(rig, 120, 200);
    assertThat(rig.rescaled()).doesNotContain(Rig.KEY);
  }

  @Test
  void eachKindOfTimeIgnoresTheOther() {
    var byEvents = new Rig<>(false, VALUE.expiring(new Setting(EVENT_TIME, false).life()));
    byEvents.write(value -> value.set("a"));
    byEvents.idle(200_000);
    assertThat(byEvents.read(ValueState::get)).isEqualTo("Optional[a]");
    var byClock = new Rig<>(false, VALUE.expiring(new Setting(PROCESSING_TIME, false).life()));
    byClock.write(value -> value.set("a"));
    byClock.atEventTime(Long.MAX_VALUE / 2);
    assertThat(byClock.read(ValueState::get)).isEqualTo("Optional[a]");
  }

  @Test
  void stateExpiresJustAsTheWatermarkReachesItsEnd() {
    var rig = new Rig<>(false, VALUE.expiring(TimeToLive.ofEventTime(Duration.ofMillis(100))));
    rig.write(value -> value.set("a"));
    rig.atEventTime(99);
    assertThat(rig.read(ValueState::get)).isEqualTo("Optional[a]");
    rig.atEventTime(100);
    assertThat(rig.read(ValueState::get)).isEqualTo(ABSENT);
  }

  @Test
  void aRecordOutOfOrderDoesNotShortenALife() {
    TimeToLive life = TimeToLive.ofEventTime(Duration.ofMillis(100));
    var sum = new Rig<>(false, SUM.expiring(life));
    sum.atEventTime(1000);
    sum.write(state -> state.add(5L));
    sum.atEventTime(10);
    sum.write(state -> state.add(2L));
    assertThat(sum.scan()).isEqualTo(Map.of(Rig.KEY, 7L));

    var map = new Rig<>(false, MAP.expiring(life));
    map.atEventTime(1000);
    map.write(state -> state.put("a", "first"));
    map.atEventTime(10);
    map.write(state -> state.put("a", "late"));
    assertThat(map.read(MapState::entries)).isEqualTo("[a=late]");
  }

  @Test
  void clearingOneStateLeavesAnotherToBeRemovedInItsTime() {
    Simulation.forSeeds(
        10,
        simulation -> {
          ListSource<Long> times = ListSource.following(Codec.LONG).add("p0", List.of(0L));
          simulation.start(keepingOneOfTwo(times, 100)).catchUp();
          assertThat(simulation.scan("step", lasting(SUM, 100), Codec.LONG)).containsOnlyKeys(0L);
          times.add("p0", List.of(500L));
          simulation.start(keepingOneOfTwo(times, 100)).catchUp();
          // A longer life would bring back what was only hidden.
          simulation.start(keepingOneOfTwo(times, 10_000));
          assertThat(simulation.scan("step", lasting(SUM, 10_000), Codec.LONG))
              .containsOnlyKeys(500L);
        });
  }

  @Test
  void aLifeUnderAMillisecondIsRefused() {
    assertThatThrownBy(() -> TimeToLive.ofEventTime(Duration.ofNanos(5)))
        .hasMessageContaining("1 ms or more");
  }

  private static ReducingSpec<Long> lasting(ReducingSpec<Long> spec, long millis) {
    return spec.expiring(TimeToLive.ofEventTime(Duration.ofMillis(millis)));
  }

  private static Pipeline keepingOneOfTwo(ListSource<Long> times, long life) {
    Pipeline pipeline = Pipeline.named("two").parallelism(1);
    pipeline
        .source("times", times)
        .watermarks(Watermarks.<Long>ofMillis(time -> time, Duration.ZERO))
        .keyBy(time -> time, Codec.LONG)
        .transform(
            "step",
            Codec.LONG,
            (context, out) -> {
              ReducingState<Long> kept = context.register(lasting(SUM, life));
              ReducingState<Long> cleared =
                  context.register(lasting(States.reducing("other", Codec.LONG, Long::sum), life));
              return time -> {
                kept.add(1L);
                cleared.add(1L);
                cleared.clear();
              };
            });
    return pipeline;
  }
}
