package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.function.Timers;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Timers are a set per key and time, and fire exactly once. */
class TimersTest {
  record Event(String key, long time) {}

  private static final Codec<Event> EVENT = Codec.ofRecord(Event.class);

  @Test
  void eventTimersFireByTimeAndThenByKeyOnceTheWatermarkIsBeyondThem() {
    Simulation.forSeeds(
        40,
        simulation -> {
          ListSource<Event> events = ListSource.following(EVENT);
          Results<Event> fired = new Results<>(EVENT);
          Pipeline pipeline = alarms(events, fired, TimeDomain.EVENT_TIME, 1);
          events.add(
              "p0",
              List.of(
                  new Event("c", 10),
                  new Event("a", 12),
                  new Event("b", 10),
                  new Event("a", 10),
                  new Event("a", 10),
                  new Event("z", 122)));
          simulation.start(pipeline).catchUp();
          assertThat(fired.records())
              .as("at a watermark of 112")
              .containsExactly(new Event("a", 110), new Event("b", 110), new Event("c", 110));

          events.add("p0", List.of(new Event("z", 123)));
          simulation.start(pipeline).catchUp();
          assertThat(fired.records()).hasSize(4).endsWith(new Event("a", 112));
        });
  }

  @Test
  void allEventTimersFireAtTheEndOfTheInputAtAnyParallelism() {
    Simulation.forSeeds(
        40,
        simulation -> {
          List<Event> input =
              IntStream.range(0, 60).mapToObj(i -> new Event("key-number-" + i % 20, i)).toList();
          Results<Event> fired = new Results<>(EVENT);
          simulation
              .start(alarms(ListSource.of(EVENT, input), fired, TimeDomain.EVENT_TIME, 2))
              .runFor(simulation.random().nextInt(300));
          simulation
              .start(alarms(ListSource.of(EVENT, input), fired, TimeDomain.EVENT_TIME, 3))
              .await();
          assertThat(fired.records())
              .containsExactlyInAnyOrderElementsOf(
                  input.stream().map(event -> new Event(event.key, event.time + 100)).toList());
        });
  }

  @Test
  void aProcessingTimerWaitsOutAStopAndFiresWithoutNewInput() {
    Results<Event> fired = new Results<>(EVENT);
    Pipeline pipeline =
        alarms(
            ListSource.following(EVENT).add("p0", List.of(new Event("k", 0))),
            fired,
            TimeDomain.PROCESSING_TIME,
            2);
    Simulation simulation = Simulation.calm();
    simulation.start(pipeline).catchUp();
    simulation.runFor(5000);
    assertThat(fired.records()).isEmpty();

    simulation.start(pipeline).runUntil(() -> fired.size() > 0);
    simulation.restart();
    simulation.runFor(5000);
    assertThat(fired.records()).extracting(Event::key).containsExactly("k");
  }

  @Test
  void processingTimersAreDroppedAtTheEndOfTheInput() {
    Results<Event> fired = new Results<>(EVENT);
    Simulation simulation =
        Simulation.calm()
            .start(
                alarms(
                    ListSource.of(EVENT, List.of(new Event("k", 0))),
                    fired,
                    TimeDomain.PROCESSING_TIME,
                    1));
    assertThat(simulation.await()).isEqualTo(Job.Outcome.FINISHED);
    simulation.runFor(5000);
    assertThat(fired.records()).isEmpty();
  }

  @Test
  void anEventTimerSeesExpiringStateAsOfItsOwnTime() {
    ValueSpec<Event> latest =
        States.value("latest", EVENT).expiring(TimeToLive.ofEventTime(Duration.ofMillis(100)));
    Results<Event> seen = new Results<>(EVENT);
    Pipeline pipeline = Pipeline.named("expiring");
    pipeline
        .source("events", ListSource.of(EVENT, List.of(new Event("k", 0))))
        .watermarks(Watermarks.ofMillis(Event::time, Duration.ZERO))
        .keyBy(Event::key, Codec.STRING)
        .transform(
            "recall",
            EVENT,
            (context, out) -> {
              ValueState<Event> state = context.register(latest);
              context.onTimer(
                  timer ->
                      state.get().ifPresent(event -> out.emit(new Event(event.key, timer.time()))));
              return event -> {
                state.set(event);
                LongStream.of(99, 100)
                    .forEach(time -> context.timers().set(TimeDomain.EVENT_TIME, time));
              };
            })
        .sink("seen", seen.sink());
    Simulation.calm().start(pipeline).await();
    assertThat(seen.records()).containsExactly(new Event("k", 99));
  }

  @Test
  void aBranchThatHasEndedStaysEndedAfterARescale() {
    Simulation.forSeeds(
        20,
        simulation -> {
          Results<Event> fired = new Results<>(EVENT);
          for (int parallelism = 2; parallelism <= 3; parallelism++) {
            Pipeline pipeline =
                alarms(
                    ListSource.of(EVENT, List.of(new Event("k", 0))),
                    fired,
                    TimeDomain.PROCESSING_TIME,
                    parallelism);
            pipeline.source("endless", ListSource.following(EVENT));
            simulation.withoutFaults().start(pipeline).runFor(10_000);
          }
          assertThat(simulation.catchUp()).isEqualTo(Job.Outcome.DRAINED);
          assertThat(fired.records()).isEmpty();
        });
  }

  /** Each record sets a timer 100 ms after its time, or 2 s from now, and one that it cancels. */
  private static Pipeline alarms(
      ListSource<Event> events, Results<Event> fired, TimeDomain domain, int parallelism) {
    Pipeline pipeline = Pipeline.named("alarms").parallelism(parallelism);
    pipeline
        .source("events", events)
        .watermarks(Watermarks.ofMillis(Event::time, Duration.ofMillis(10)))
        .keyBy(Event::key, Codec.STRING)
        .transform(
            "alarm",
            EVENT,
            (context, out) -> {
              Timers timers = context.timers();
              context.onTimer(timer -> out.emit(new Event(context.key(), timer.time())));
              return event -> {
                timers.set(
                    domain,
                    domain == TimeDomain.EVENT_TIME
                        ? context.eventTime() + 100
                        : context.now() + 2000);
                timers.set(domain, 1);
                timers.cancel(domain, 1);
              };
            })
        .sink("fired", fired.sink());
    return pipeline;
  }

  @Test
  void timersTakeInstantsAndDurations() {
    Pipeline pipeline = Pipeline.named("timers").parallelism(1);
    Results<Instant> fired = new Results<>(Codec.INSTANT);
    pipeline
        .source(
            "in", ListSource.bounded(Codec.INSTANT).add("p0", List.of(Instant.ofEpochSecond(10))))
        .watermarks(Watermarks.of(time -> time, Duration.ZERO))
        .keyBy(any -> "")
        .transform(
            "set",
            Instant.class,
            (context, out) -> {
              Timers timers = context.timers();
              context.onTimer(timer -> out.emit(timer.instant()));
              return time -> {
                timers.set(TimeDomain.EVENT_TIME, time.plusSeconds(1));
                timers.setAfter(TimeDomain.EVENT_TIME, Duration.ofSeconds(2));
                timers.cancel(
                    TimeDomain.EVENT_TIME,
                    timers.setAfter(TimeDomain.EVENT_TIME, Duration.ofSeconds(3)));
              };
            })
        .sink("out", fired.sink());

    Simulation.calm().start(pipeline).await();

    assertThat(fired.records())
        .containsExactly(Instant.ofEpochSecond(11), Instant.ofEpochSecond(12));
  }
}
