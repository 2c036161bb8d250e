package dev.apus.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.AsOfJoin;
import dev.apus.JoinStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.simulation.StoredKeys;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The as-of join against a plain search. */
class AsOfJoinTest {
  private static final int NONE = -1;
  private static final int DELETE = 0;

  @Test
  void eachRecordMeetsTheVersionOfItsTimeWhateverTheTiming() {
    Simulation.forSeeds(
        100,
        simulation -> {
          Disorder records = new Disorder(simulation.random());
          Disorder versions = new Disorder(simulation.random());
          boolean isInner = simulation.random().nextBoolean();
          Results<String> results = new Results<>(Codec.STRING);
          Results<Event> late = new Results<>(Event.CODEC);
          Disorder.run(
              simulation,
              pipeline -> {
                AsOfJoin<String, Event, Event> join =
                    records
                        .keyed(pipeline, "a")
                        .joinAsOf(versions.keyed(pipeline, "b"), AsOfJoinTest::deletes);
                JoinStream<String, Event, Event> joined =
                    isInner
                        ? join.inner("join", Codec.STRING, (a, b) -> a.id() + " " + b.id())
                        : join.leftOuter(
                            "join",
                            Codec.STRING,
                            (a, b) -> a.id() + " " + b.map(Event::id).orElse(NONE));
                joined
                    .keyBy(result -> result, Codec.STRING)
                    .transform(
                        "timed",
                        Codec.STRING,
                        (context, out) ->
                            result ->
                                out.emit(
                                    result
                                        + " at "
                                        + context.eventTime()
                                        + (context.isLate() ? " late" : "")))
                    .sink("results", results.sink());
                joined.lateFirst().union(joined.lateSecond()).sink("late", late.sink());
              });

          List<String> expected = new ArrayList<>();
          for (Event record : records.onTime) {
            Optional<Event> met =
                versions.onTime.stream()
                    .filter(
                        version ->
                            version.key().equals(record.key()) && version.time() <= record.time())
                    .max(
                        Comparator.comparing(Event::time)
                            .thenComparing(versions::positionOf, Arrays::compare))
                    .filter(version -> !deletes(version));
            if (met.isPresent() || !isInner) {
              expected.add(
                  record.id() + " " + met.map(Event::id).orElse(NONE) + " at " + record.time());
            }
          }
          assertThat(results.records()).containsExactlyInAnyOrderElementsOf(expected);
          assertThat(late.records())
              .containsExactlyInAnyOrderElementsOf(
                  Stream.concat(records.late.stream(), versions.late.stream()).toList());
        });
  }

  @Test
  void theLastVersionBeforeTheWatermarkIsKeptAndADeleteEndsIt() {
    ListSource<Event> orders =
        ListSource.following(Event.CODEC).add("p0", Event.parse("other@600"));
    ListSource<Event> rates =
        ListSource.following(Event.CODEC)
            .add(
                "p0",
                List.of(
                    new Event("eur", 100, 2),
                    new Event("eur", 400, 3),
                    new Event("other", 600, DELETE)));
    Results<Integer> found = new Results<>(Codec.INT);
    Pipeline pipeline = rates(orders, rates, found);
    Simulation simulation = Simulation.calm();
    simulation.start(pipeline).catchUp();
    orders.add("p0", Event.parse("eur@700 eur@950 end@2000"));
    rates.add("p0", List.of(new Event("eur", 900, DELETE), new Event("end", 2000, DELETE)));
    simulation.start(pipeline).catchUp();

    assertThat(found.records())
        .containsExactlyInAnyOrder(NONE, 3, NONE)
        .containsSubsequence(3, NONE);
    assertThat(StoredKeys.count(simulation, "join"))
        .as("only what is at the watermark")
        .isEqualTo(1);
  }

  @Test
  void manyRecordsOfOneTimeKeepTheirOrderAndManyVersionsAreFreed() {
    List<Event> versions =
        IntStream.rangeClosed(1, 3000).mapToObj(time -> new Event("a", time, time % 3000)).toList();
    List<Event> records =
        IntStream.range(0, 3000).mapToObj(id -> new Event("a", 2500, id)).toList();
    Results<Integer> found = new Results<>(Codec.INT);
    Pipeline pipeline = Pipeline.named("many");
    Event.keyed(pipeline, "a", ListSource.of(Event.CODEC, records), 0)
        .joinAsOf(
            Event.keyed(pipeline, "b", ListSource.of(Event.CODEC, versions), 0),
            version -> version.id() == DELETE)
        .inner("join", Codec.INT, (record, version) -> record.id() + version.id())
        .sink("found", found.sink());
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.await();

    assertThat(found.records()).isEqualTo(IntStream.range(2500, 5500).boxed().toList());
    assertThat(StoredKeys.count(simulation, "join")).isZero();
  }

  private static Pipeline rates(
      ListSource<Event> orders, ListSource<Event> rates, Results<Integer> found) {
    Pipeline pipeline = Pipeline.named("rates").parallelism(1);
    Event.keyed(pipeline, "orders", orders, 0)
        .joinAsOf(Event.keyed(pipeline, "rates", rates, 0), rate -> rate.id() == DELETE)
        .leftOuter("join", Codec.INT, (order, rate) -> rate.map(Event::id).orElse(NONE))
        .sink("found", found.sink());
    return pipeline;
  }

  private static boolean deletes(Event version) {
    return version.id() % 5 == 0;
  }
}
