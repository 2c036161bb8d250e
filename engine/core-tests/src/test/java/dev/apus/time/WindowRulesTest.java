package dev.apus.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.WindowStream;
import dev.apus.WindowedStream;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Windows by example. A record of the key {@code W} moves the watermark: Flink's watermark 9 is 10
 * here, as Apus counts a record at the watermark as on time.
 */
class WindowRulesTest {
  private static final Duration TEN = Duration.ofMillis(10);

  @Test
  void windowsAreAlignedByFlooringBefore1970Too() {
    assertThat(run("a@-11 a@-10 a@-1 a@0 a@9 a@10", keyed -> keyed.window(Windows.tumbling(TEN))))
        .containsExactly(
            "a [-20,-10) [-11]", "a [-10,0) [-10, -1]", "a [0,10) [0, 9]", "a [10,20) [10]");
    assertThat(
            run(
                "a@-8 a@-7 a@2 a@3",
                keyed -> keyed.window(Windows.tumbling(TEN).shiftedBy(Duration.ofMillis(3)))))
        .containsExactly("a [-17,-7) [-8]", "a [-7,3) [-7, 2]", "a [3,13) [3]");
  }

  @Test
  void aRecordBehindTheWatermarkIsLateThoughItsWindowIsOpen() {
    assertThat(run("a@1 W@9 a@2 a@9", keyed -> keyed.window(Windows.tumbling(TEN))))
        .containsExactly("late a@2", "a [0,10) [1, 9]");
  }

  @Test
  void allowedLatenessFollowsFlink() {
    assertThat(
            run(
                "a@1 W@10 a@2 b@2 W@14 a@3 W@15 a@4",
                keyed -> keyed.window(Windows.tumbling(TEN)).allowedLateness(Duration.ofMillis(5))))
        .containsExactly(
            "a [0,10) [1]",
            "a [0,10) [1, 2] LATE",
            "b [0,10) [2] LATE",
            "a [0,10) [1, 2, 3] LATE",
            "late a@4");
    assertThat(
            run(
                "W@10 a@7 a@4",
                keyed ->
                    keyed
                        .window(Windows.sliding(TEN, Duration.ofMillis(5)))
                        .allowedLateness(Duration.ZERO)))
        .containsExactly("late a@4", "a [5,15) [7]");
    assertThat(
            run(
                "a@4 a@5 a@10 W@21 a@17 a@27",
                keyed ->
                    keyed
                        .window(Windows.sliding(Duration.ofMillis(5), TEN))
                        .allowedLateness(Duration.ZERO)))
        .containsExactly("a [0,5) [4]", "a [10,15) [10]", "late a@17");
  }

  @Test
  void lateRecordsJoinSessionsAsInFlink() {
    assertThat(
            run(
                "a@0 W@10 a@0 a@5 a@-3 b@-3",
                keyed -> keyed.window(Windows.sessions(TEN)).allowedLateness(Duration.ZERO)))
        .containsExactly("a [0,10) [0]", "late a@0", "late b@-3", "a [-3,15) [-3, 5]");
    assertThat(
            run(
                "a@0 W@10 a@0 a@9 W@20 W@40 a@1",
                keyed ->
                    keyed.window(Windows.sessions(TEN)).allowedLateness(Duration.ofMillis(20))))
        .containsExactly("a [0,10) [0]", "a [0,10) [0, 0] LATE", "a [0,19) [0, 0, 9]", "late a@1");
  }

  @Test
  void sessionsThatOnlyTouchDoNotMerge() {
    assertThat(run("a@0 a@10", keyed -> keyed.window(Windows.sessions(TEN))))
        .containsExactly("a [0,10) [0]", "a [10,20) [10]");
  }

  @Test
  void t14AnotherKeyJustBeforeTheGapEndsDoesNotCutASession() {
    assertThat(
            run(
                "k@1000 W@5998 k@5999",
                keyed -> keyed.window(Windows.sessions(Duration.ofSeconds(5)))))
        .containsExactly("k [1000,10999) [1000, 5999]");
  }

  @Test
  void aTimeAtTheEndsOfTimeIsLateRatherThanWrappedRound() {
    assertThat(run("a@" + (Long.MAX_VALUE - 5), keyed -> keyed.window(Windows.tumbling(TEN))))
        .containsExactly("late a@" + (Long.MAX_VALUE - 5));
  }

  @ParameterizedTest
  @CsvSource({
    "Europe/Berlin,2025-03-30,23",
    "Europe/Berlin,2025-10-26,25",
    "America/Sao_Paulo,2018-11-04,23",
    "America/St_Johns,2010-11-07,25"
  })
  void t8ADayRunsFromLocalMidnightToLocalMidnight(ZoneId zone, LocalDate day, long hours) {
    Instant from = day.minusDays(1).atStartOfDay(zone).toInstant();
    List<Event> events =
        LongStream.range(0, 48 + hours)
            .mapToObj(
                hour ->
                    new Event("k", from.plus(Duration.ofMinutes(60 * hour + 30)).toEpochMilli(), 1))
            .toList();
    Results<WindowResult<String, Event>> days =
        new Results<>(WindowResult.codec(Codec.STRING, Event.CODEC));
    Pipeline pipeline = Pipeline.named("days");
    Event.keyed(pipeline, "events", ListSource.of(Event.CODEC, events), 0)
        .window(Windows.days(zone))
        .reduce("count", (a, b) -> new Event("k", 0, a.id() + b.id()))
        .sink("days", days.sink());
    Simulation.calm().start(pipeline).await();

    assertThat(days.records())
        .map(result -> (long) result.value().id())
        .containsExactly(24L, hours, 24L);
    assertThat(days.records())
        .map(result -> result.window().start())
        .isEqualTo(
            Stream.of(-1, 0, 1).map(n -> day.plusDays(n).atStartOfDay(zone).toInstant()).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {6, -18})
  void shiftedDaysBeginAtThatTimeOfDayWhenTheClocksChange(int hours) {
    List<Instant> times =
        Stream.of("03:59", "04:00")
            .map(time -> Instant.parse("2024-03-31T" + time + ":00Z"))
            .toList();
    Results<String> days = new Results<>(Codec.STRING);
    Pipeline pipeline = Pipeline.named("shifts");
    Event.keyed(
            pipeline,
            "events",
            ListSource.of(
                Event.CODEC,
                times.stream().map(time -> new Event("k", time.toEpochMilli(), 0)).toList()),
            0)
        .window(Windows.days(ZoneId.of("Europe/Berlin")).shiftedBy(Duration.ofHours(hours)))
        .apply(
            "starts",
            Codec.STRING,
            (key, window, all, out) -> out.accept(window.start().toString()))
        .sink("days", days.sink());
    Simulation.calm().start(pipeline).await();

    assertThat(days.records()).containsExactly("2024-03-30T05:00:00Z", "2024-03-31T04:00:00Z");
  }

  @Test
  void earlyResultsShowOpenWindowsOncePerChange() {
    assertThat(
            run(
                "a@1 a@7",
                keyed ->
                    keyed
                        .window(Windows.sliding(TEN, Duration.ofMillis(5)))
                        .earlyResults(Duration.ofMillis(100))))
        .containsExactly(
            "a [-5,5) [1] EARLY",
            "a [0,10) [1] EARLY",
            "a [-5,5) [1]",
            "a [0,10) [1, 7] EARLY",
            "a [5,15) [7] EARLY",
            "a [0,10) [1, 7]",
            "a [5,15) [7]");
    assertThat(
            run(
                "a@1 a@7",
                keyed -> keyed.window(Windows.sessions(TEN)).earlyResults(Duration.ofMillis(100))))
        .containsExactly("a [1,11) [1] EARLY", "a [1,17) [1, 7] EARLY", "a [1,17) [1, 7]");
  }

  @Test
  void impossibleWindowsAreRefusedAtBuild() {
    Pipeline pipeline = Pipeline.named("bad");
    KeyedStream<String, Event> untimed =
        pipeline
            .source("events", ListSource.of(Event.CODEC, List.of()))
            .keyBy(Event::key, Codec.STRING);
    untimed.window(Windows.tumbling(TEN)).reduce("first", (a, b) -> a);

    assertThatThrownBy(pipeline::describe)
        .hasMessageContainingAll("'first' needs event time", "watermarks");
    assertThatThrownBy(() -> Windows.tumbling(Duration.ZERO))
        .hasMessageContaining("more than zero");
    assertThatThrownBy(() -> Windows.sessions(Duration.ofNanos(5)))
        .hasMessageContaining("whole milliseconds");
    assertThatThrownBy(() -> Windows.sliding(Duration.ofDays(1), Duration.ofSeconds(1)))
        .hasMessageContainingAll("86400", "10000", "longer slide");
    assertThatThrownBy(() -> untimed.countWindow(0)).hasMessageContaining("1 or more");
    assertThatThrownBy(() -> untimed.join(untimed, TEN, Duration.ZERO))
        .hasMessageContaining("lower bound first");
  }

  @Test
  void storedWindowsAreNotContinuedAsOthers() {
    ListSource<Event> source = ListSource.following(Event.CODEC).add("p0", Event.parse("a@1"));
    Results<String> results = new Results<>(Codec.STRING);
    Simulation simulation = Simulation.calm();
    simulation
        .start(pipeline(source, keyed -> keyed.window(Windows.tumbling(TEN)), results))
        .catchUp();

    assertThatThrownBy(
            () ->
                simulation.start(
                    pipeline(
                        source,
                        keyed -> keyed.window(Windows.tumbling(Duration.ofSeconds(1))),
                        results)))
        .hasMessageContainingAll("step 'window'", "PT0.01S", "PT1S");
  }

  /** Sends the records one at a time, and then ends the input. */
  private static List<String> run(
      String script, Function<KeyedStream<String, Event>, WindowedStream<String, Event>> windows) {
    ListSource<Event> source = ListSource.following(Event.CODEC).add("p0", List.of());
    Results<String> results = new Results<>(Codec.STRING);
    Simulation simulation =
        Simulation.calm().withDeterminismCheck(1).start(pipeline(source, windows, results));
    for (Event event : Event.parse(script)) {
      source.add("p0", List.of(event));
      simulation.runFor(500);
    }
    simulation
        .start(pipeline(ListSource.of(Event.CODEC, Event.parse(script)), windows, results))
        .await();
    return results.records();
  }

  private static Pipeline pipeline(
      ListSource<Event> source,
      Function<KeyedStream<String, Event>, WindowedStream<String, Event>> windows,
      Results<String> results) {
    Pipeline pipeline = Pipeline.named("rules").parallelism(1);
    KeyedStream<String, Event> keyed =
        pipeline
            .source("events", source)
            .watermarks(Watermarks.ofMillis(Event::time, Duration.ZERO))
            .filter("records", event -> !event.key().equals("W"))
            .keyBy(Event::key, Codec.STRING);
    WindowStream<String, Event> fired =
        windows
            .apply(keyed)
            .apply(
                "window",
                Codec.STRING,
                (key, window, events, out) ->
                    out.accept(
                        Event.show(key, window, events.stream().map(Event::time).toList())
                            + (window.firing() == Window.Firing.ON_TIME
                                ? ""
                                : " " + window.firing())));
    fired
        .union(
            fired
                .late()
                .map("show", Codec.STRING, event -> "late " + event.key() + "@" + event.time()))
        .sink("results", results.sink());
    return pipeline;
  }
}
