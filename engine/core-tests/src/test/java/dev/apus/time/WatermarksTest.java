package dev.apus.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.DataStream;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.internal.simulation.Simulation;
import dev.apus.simulation.StoredKeys;
import dev.apus.state.MergingAggregator;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds windows open, and what lets them close. */
class WatermarksTest {
  private static final Watermarks<Event> IN_ORDER = Watermarks.ofMillis(Event::time, Duration.ZERO);
  private static final Watermarks<Event> IDLING = IN_ORDER.idleAfter(Duration.ofSeconds(1));

  private final ListSource<Event> source = ListSource.following(Event.CODEC);
  private final Results<String> counts = new Results<>(Codec.STRING);
  private final Simulation simulation = Simulation.calm();

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void t1AnEmptyPartitionHoldsWindowsOpenUntilItIsIdle(int parallelism) {
    source.add("p0", Event.parse("k@2000 k@13000")).add("p1", List.of());
    simulation.start(counting(IDLING, 10_000, parallelism)).runFor(900);
    assertThat(counts.records()).isEmpty();

    simulation.runFor(3000);
    assertThat(counts.records()).containsExactly("k [0,10000) 1");
  }

  @Test
  void t2APartitionWithRecordsWaitingIsNeverIdle(@TempDir Path folder) {
    source
        .add("p0", Collections.nCopies(20_000, new Event("a", 50_000, 0)))
        .add("p1", Event.parse("b@1000 b@2000 b@3000"));
    AtomicBoolean blocked = new AtomicBoolean();
    Pipeline pipeline = Pipeline.named("blocking").parallelism(1);
    count(
        pipeline
            .source("events", source)
            .watermarks(IN_ORDER.idleAfter(Duration.ofMillis(200)))
            .filter(
                "block",
                event -> {
                  if (!blocked.getAndSet(true)) {
                    await().pollDelay(Duration.ofSeconds(1)).until(blocked::get);
                  }
                  return true;
                })
            .keyBy(Event::key, Codec.STRING),
        10_000);

    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(pipeline);
      await().until(() -> counts.size() > 0);
      Jobs.catchUp(job);
      assertThat(job.status().late()).isZero();
    }
    assertThat(counts.records()).containsExactly("b [0,10000) 3");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void t3QuietInputClosesItsWindowOnlyOnRequest(boolean advancing) {
    source.add("p0", Event.parse("k@1000 k@2000"));
    simulation
        .start(
            counting(
                advancing ? IN_ORDER.advancingAfter(Duration.ofSeconds(1)) : IN_ORDER, 5000, 2))
        .runFor(2500);
    assertThat(counts.records()).isEmpty();

    simulation.runFor(10_000);
    simulation.restart();
    simulation.runFor(10_000);
    assertThat(counts.records()).isEqualTo(advancing ? List.of("k [0,5000) 2") : List.of());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void t6ATimeFarInTheFutureIsRejectedOrShowsAsLateRecords(boolean limited) {
    long now = simulation.now();
    source.add(
        "p0",
        LongStream.of(0, Duration.ofDays(400).toMillis(), 1000, 2000)
            .mapToObj(ahead -> new Event("k", now + ahead, 0))
            .toList());
    simulation
        .start(counting(limited ? IN_ORDER.rejectingBeyond(Duration.ofMinutes(5)) : IN_ORDER, 1, 1))
        .catchUp();

    assertThat(simulation.status().rejected()).isEqualTo(limited ? 1 : 0);
    assertThat(simulation.status().late()).isEqualTo(limited ? 0 : 2);
    assertThat(counts.size() + StoredKeys.count(simulation, "count"))
        .as("closed and open windows")
        .isEqualTo(limited ? 3 : 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTimeFarAheadOfTheClockIsProcessedAndMakesNothingLateUnlessTrusted(
      boolean isTrusted, @TempDir Path folder) {
    long far = Instant.parse("2999-01-01T00:00:00Z").toEpochMilli();
    ListSource<Event> events = ListSource.of(Event.CODEC, Event.parse("k@1 far@" + far + " k@2"));
    Pipeline pipeline = Pipeline.named("future");
    count(
        Event.keyed(
            pipeline,
            "events",
            events,
            isTrusted ? IN_ORDER.trustingUpTo(Duration.ofDays(400_000)) : IN_ORDER),
        10);

    try (Engine engine = Engine.embedded(folder)) {
      engine.start(pipeline).await();
    }
    assertThat(counts.records())
        .containsExactlyInAnyOrder(
            "k [0,10) " + (isTrusted ? 1 : 2), "far [%d,%d) 1".formatted(far, far + 10));
  }

  @Test
  void inputThatEndsMayBeInAnyOrder() {
    Watermarks<Event> anyOrder = Watermarks.inAnyOrder(event -> Instant.ofEpochMilli(event.time()));
    Simulation.forSeeds(
        50,
        faulty -> {
          Results<Long> sizes = new Results<>(Codec.LONG);
          Pipeline pipeline = Pipeline.named("newest-first").parallelism(2);
          pipeline
              .source(
                  "events",
                  ListSource.of(Event.CODEC, Event.parse("a@25 b@21 c@15 a@-9000000000000 b@20")))
              .watermarks(anyOrder)
              .windowAll(Windows.tumbling(Duration.ofMillis(10)))
              .apply("sizes", Codec.LONG, (key, window, all, out) -> out.accept((long) all.size()))
              .sink("out", sizes.sink());
          faulty.start(pipeline).await();
          assertThat(sizes.records()).containsExactly(1L, 1L, 3L);
        });
    assertThatThrownBy(() -> counting(anyOrder, 10, 1))
        .hasMessageContainingAll("does not end", "Watermarks.of");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aPartitionThatHoldsTheOthersBackIsNamedUntilItMoves(int parallelism) {
    source.add("quiet", Event.parse("k@1")).add("busy", Event.parse("k@2"));
    simulation.start(counting(IN_ORDER, 10, parallelism)).runFor(40_000);
    assertThat(simulation.status().quietPartitions()).as("while all are quiet").isEmpty();

    source.add("busy", Event.parse("k@100"));
    simulation.runFor(3000);
    assertThat(simulation.status().quietPartitions())
        .singleElement()
        .satisfies(
            quiet -> assertThat(quiet.message()).contains("quiet of source 'events'", "idleAfter"))
        .satisfies(
            quiet ->
                assertThat(simulation.now() - quiet.since().toEpochMilli())
                    .isBetween(40_000L, 44_000L));

    source.add("quiet", Event.parse("k@50"));
    simulation.runFor(3000);
    assertThat(simulation.status().quietPartitions()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aQuietSourceIsNamedOnlyIfItMeetsTheBusyOne(boolean meets) {
    ListSource<Event> busy = ListSource.following(Event.CODEC).add("b", Event.parse("k@2"));
    Pipeline pipeline = Pipeline.named("two");
    DataStream<Event> first =
        pipeline.source("first", source.add("q", Event.parse("k@1"))).watermarks(IN_ORDER);
    DataStream<Event> second = pipeline.source("second", busy).watermarks(IN_ORDER);
    count((meets ? first.union(second) : first).keyBy(Event::key, Codec.STRING), 10);
    second.sink("other", Sinks.discarding());
    simulation.start(pipeline).runFor(31_000);
    busy.add("b", Event.parse("k@100"));
    simulation.runFor(3000);

    assertThat(simulation.status().quietPartitions()).hasSize(meets ? 1 : 0);
  }

  @Test
  void t11CommitsGoOnWhileTimersFireAndAKillLosesAndRepeatsNone() {
    int keys = 200_000;
    source
        .add(
            "p0",
            IntStream.range(0, keys).mapToObj(key -> new Event("k" + key, 59_999, 0)).toList())
        .add("p0", Event.parse("w@60001"));
    simulation.start(counting(IN_ORDER, 60_000, 2)).runUntil(() -> counts.size() > 0);
    assertThat(counts.size()).isLessThan(keys / 2);

    simulation.restart();
    simulation.catchUp();
    assertThat(new HashSet<>(counts.records())).hasSize(keys).hasSize(counts.size());
  }

  @Test
  void t12SubtasksWithoutAPartitionDoNotCloseAWindowEarly() {
    source.add("p0", Event.parse("k@1000"));
    simulation.start(counting(IDLING, 10_000, 3)).runFor(5000);
    source.add("p0", Event.parse("k@2000"));
    simulation.runFor(5000);
    assertThat(counts.records()).isEmpty();

    source.add("p0", Event.parse("k@10000"));
    simulation.runFor(1000);
    assertThat(counts.records()).containsExactly("k [0,10000) 2");
  }

  @Test
  void aRecordOfAPartitionThatWasIdleIsLateIfTheOthersHaveMovedOn() {
    source.add("p0", Event.parse("k@2000 k@13000")).add("p1", List.of());
    simulation.start(counting(IDLING, 10_000, 2)).runFor(5000);
    simulation.restart();
    source.add("p1", Event.parse("k@3000"));
    simulation.catchUp();

    assertThat(counts.records()).containsExactly("k [0,10000) 1");
    assertThat(simulation.status().late()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void alignmentPausesAPartitionThatIsFarAheadUntilTheOtherFollows(int parallelism) {
    source
        .add(
            "p0",
            LongStream.range(0, 5000).mapToObj(second -> new Event("a", 1000 * second, 0)).toList())
        .add("p1", Event.parse("b@0"));
    simulation
        .start(counting(IN_ORDER.alignedWithin(Duration.ofSeconds(10)), 10_000, parallelism))
        .runFor(5000);
    // The first ten seconds of p0 are within reach of the one record of p1.
    assertThat(simulation.status().read()).isBetween(12L, 499L);

    source.add("p1", Event.parse("b@5000000"));
    simulation.runFor(5000);
    assertThat(simulation.status().read()).isEqualTo(5002);
  }

  private Pipeline counting(Watermarks<Event> strategy, long windowMillis, int parallelism) {
    Pipeline pipeline = Pipeline.named("watermarks").parallelism(parallelism);
    count(Event.keyed(pipeline, "events", source, strategy), windowMillis);
    return pipeline;
  }

  private void count(KeyedStream<String, Event> events, long windowMillis) {
    events
        .window(Windows.tumbling(Duration.ofMillis(windowMillis)))
        .aggregate(
            "count",
            Codec.LONG,
            Codec.LONG,
            MergingAggregator.<Event, Long, Long>of(
                () -> 0L, (count, event) -> count + 1, Long::sum, count -> count))
        .map(
            "show",
            Codec.STRING,
            result -> Event.show(result.key(), result.window(), result.value()))
        .sink("counts", counts.sink());
  }
}
