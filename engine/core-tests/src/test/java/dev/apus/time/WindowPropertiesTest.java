package dev.apus.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.CountedStream;
import dev.apus.DataStream;
import dev.apus.KeyValue;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.WindowStream;
import dev.apus.WindowedStream;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.simulation.StoredKeys;
import dev.apus.state.MergingAggregator;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Windows give what a batch computation does, whatever the parallelism, the timing and the crashes.
 */
class WindowPropertiesTest {
  private static final Codec<List<Integer>> IDS = Codec.listOf(Codec.INT);

  /** It changes its accumulators, so one that two windows shared would show. */
  private static final MergingAggregator<Event, List<Integer>, String> COLLECT =
      MergingAggregator.of(
          ArrayList::new,
          (ids, event) -> {
            ids.add(event.id());
            return ids;
          },
          (earlier, later) -> {
            earlier.addAll(later);
            return earlier;
          },
          ids -> ids.stream().sorted().toList().toString());

  enum Form {
    AGGREGATE,
    COMBINING,
    EARLY,
    APPLY
  }

  @ParameterizedTest
  @EnumSource(Form.class)
  void everyWindowHasExactlyItsRecordsAndLeavesNoState(Form form) {
    Simulation.forSeeds(
        80,
        simulation -> {
          Disorder input = new Disorder(simulation.random());
          Windows windows = BatchWindows.any(simulation.random());
          Results<String> results = new Results<>(Codec.STRING);
          Results<Event> late = new Results<>(Event.CODEC);
          Disorder.run(
              simulation,
              pipeline ->
                  shown(form, windows, input.keyed(pipeline, "events").window(windows), late)
                      .sink("results", results.sink()));

          List<String> expected = new ArrayList<>();
          BatchWindows.of(windows, input.onTime)
              .forEach((span, events) -> expected.add(span.show(idsOf(events))));
          assertThat(results.records())
              .as("%s", windows)
              .containsExactlyInAnyOrderElementsOf(expected);
          assertThat(late.records()).containsExactlyInAnyOrderElementsOf(input.late);
          assertThat(simulation.status().late()).isEqualTo(input.late.size());
          assertThat(StoredKeys.count(simulation, "window")).isZero();
        });
  }

  @Test
  void aRescaleMakesNothingLateBehindAStepWithoutKeys() {
    Simulation.forSeeds(
        60,
        simulation -> {
          ListSource<Event> source =
              ListSource.following(Event.CODEC)
                  .add("p0", Event.parse("a@10"))
                  .add("p1", Event.parse("a@9000"));
          for (int parallelism = 2; parallelism <= 3; parallelism++) {
            Pipeline pipeline = Pipeline.named("time").parallelism(parallelism);
            pipeline
                .source("events", source)
                .watermarks(Watermarks.ofMillis(Event::time, Duration.ZERO))
                .<Event>transform("copy", Event.CODEC, (context, out) -> out::emit)
                .keyBy(Event::key, Codec.STRING)
                .window(Windows.tumbling(Duration.ofMillis(10)))
                .reduce("window", (a, b) -> a);
            simulation.start(pipeline).runFor(1000);
            source.add("p0", Event.parse("a@" + 10 * parallelism));
            simulation.catchUp();
          }
          assertThat(simulation.status().late()).isZero();
        });
  }

  @Test
  void theWatermarkFreesWindowsAndJoinsWithoutWaitingForTheEnd() {
    Simulation.forSeeds(
        40,
        simulation -> {
          Windows windows = BatchWindows.any(simulation.random());
          List<Event> events = new ArrayList<>(new Disorder(simulation.random()).onTime);
          events.add(new Event("last", 10_000, 0));
          Pipeline pipeline = Pipeline.named("time");
          KeyedStream<String, Event> keyed =
              Event.keyed(
                  pipeline, "events", ListSource.following(Event.CODEC).add("p0", events), 1000);
          keyed.window(windows).aggregate("plain", IDS, Codec.STRING, COLLECT);
          keyed
              .window(windows)
              .allowedLateness(Duration.ofMillis(25))
              .aggregate("lenient", IDS, Codec.STRING, COLLECT);
          keyed
              .join(keyed, Duration.ofMillis(-5), Duration.ofMillis(5))
              .inner("join", Codec.INT, (a, b) -> 0);
          simulation.start(pipeline).catchUp();

          assertThat(
                  Stream.of("plain", "lenient", "join")
                      .map(step -> StoredKeys.count(simulation, step)))
              .allMatch(keys -> keys <= 1);
          assertThat(StoredKeys.count(simulation, "join")).isEqualTo(1);
        });
  }

  @Test
  void withEnoughLatenessTheLastResultOfEachWindowHasAllItsRecords() {
    Simulation.forSeeds(
        80,
        simulation -> {
          Disorder input = new Disorder(simulation.random());
          Windows windows =
              Windows.sliding(
                  Duration.ofMillis(20), Duration.ofMillis(1 + simulation.random().nextInt(25)));
          Results<WindowResult<String, String>> results =
              new Results<>(WindowResult.codec(Codec.STRING, Codec.STRING));
          Disorder.run(
              simulation,
              pipeline ->
                  input
                      .keyed(pipeline, "events")
                      .window(windows)
                      .allowedLateness(Duration.ofMillis(30))
                      .aggregate("window", IDS, Codec.STRING, COLLECT)
                      .sink("results", results.sink()));

          Map<String, String> last = new HashMap<>();
          results
              .records()
              .forEach(
                  result ->
                      last.put(Event.show(result.key(), result.window(), ""), result.value()));
          Map<String, String> expected = new HashMap<>();
          BatchWindows.of(
                  windows, Stream.concat(input.onTime.stream(), input.late.stream()).toList())
              .forEach((span, events) -> expected.put(span.show(""), idsOf(events)));
          assertThat(last).isEqualTo(expected);
          assertThat(StoredKeys.count(simulation, "window")).isZero();
        });
  }

  @Test
  void countWindowsTakeEachKeysRecordsInOrderAndTheRestAtTheEnd() {
    Simulation.forSeeds(
        80,
        simulation -> {
          int size = 1 + simulation.random().nextInt(6);
          int slide = simulation.random().nextBoolean() ? size : 1 + simulation.random().nextInt(6);
          boolean whole = simulation.random().nextBoolean();
          int count = 1 + simulation.random().nextInt(25);
          List<Event> events =
              IntStream.range(0, count).mapToObj(id -> new Event("k", 0, id)).toList();
          Results<KeyValue<String, String>> results =
              new Results<>(KeyValue.codec(Codec.STRING, Codec.STRING));
          Disorder.run(
              simulation,
              pipeline -> {
                CountedStream<String, Event> counted =
                    pipeline
                        .source("events", ListSource.of(Event.CODEC, events))
                        .keyBy(Event::key, Codec.STRING)
                        .countWindow(size, slide);
                (whole
                        ? counted.apply(
                            "window",
                            Codec.STRING,
                            held -> held.stream().map(Event::id).toList().toString())
                        : counted.aggregate("window", IDS, Codec.STRING, COLLECT))
                    .sink("results", results.sink());
              });

          List<String> expected = new ArrayList<>();
          for (int end = slide; end < count + slide && end - size < count; end += slide) {
            expected.add(idsOf(events.subList(Math.max(0, end - size), Math.min(end, count))));
          }
          assertThat(results.records()).map(KeyValue::value).isEqualTo(expected);
          assertThat(StoredKeys.count(simulation, "window")).isZero();
        });
  }

  private static DataStream<String> shown(
      Form form, Windows windows, WindowedStream<String, Event> plain, Results<Event> late) {
    if (form == Form.APPLY) {
      WindowStream<String, Event> applied =
          plain.apply(
              "window",
              Codec.STRING,
              (key, window, events, out) -> out.accept(Event.show(key, window, idsOf(events))));
      applied.late().sink("late", late.sink());
      return applied;
    }
    WindowedStream<String, Event> windowed =
        form == Form.EARLY
            ? plain.earlyResults(Duration.ofMillis(20))
            : form == Form.COMBINING && windows.slide().isPresent() ? plain.combining() : plain;
    WindowStream<WindowResult<String, String>, Event> aggregated =
        windowed.aggregate("window", IDS, Codec.STRING, COLLECT);
    aggregated.late().sink("late", late.sink());
    return aggregated
        .filter("final", result -> result.window().firing() != Window.Firing.EARLY)
        .map(
            "show",
            Codec.STRING,
            result -> Event.show(result.key(), result.window(), result.value()));
  }

  private static String idsOf(List<Event> events) {
    return events.stream().map(Event::id).sorted().toList().toString();
  }
}
