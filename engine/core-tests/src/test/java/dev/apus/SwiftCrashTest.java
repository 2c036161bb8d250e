package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.function.Dependency;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import dev.apus.time.TimeDomain;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Swift's promises on real actors and LevelDB, with shards that are stopped under them. */
class SwiftCrashTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine(Settings.defaults());

  private static final List<Integer> NUMBERS = IntStream.range(0, 20).boxed().toList();

  private final String name = ENGINE.newName();
  private final ListSource<Integer> numbers = ListSource.following(Codec.INT).add("p0", NUMBERS);

  /** The ids that the sink was given, whether or not they were committed. */
  private final List<String> written = new CopyOnWriteArrayList<>();

  private final Results<String> results = new Results<>(Codec.STRING);

  @Test
  void outputIsRecomputedAndRedeliveredUntilItIsPersistedAndKeepsItsIds() {
    AtomicInteger calls = new AtomicInteger();
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .source("numbers", numbers)
        .rebalance()
        .map(
            "spell",
            Codec.STRING,
            number -> {
              calls.incrementAndGet();
              return "#" + number;
            })
        .sink("out", lingering());

    try (Job job = ENGINE.start(pipeline)) {
      await().until(() -> written.size() == 20);
      ENGINE.restartShard(name, "spell", 0);
      await().until(() -> calls.get() == 40);
      ENGINE.restartShard(name, "out", 0);
      await().until(() -> written.size() == 40);
      assertThat(results.records()).isEmpty();
      Jobs.catchUp(job);
    }
    assertThat(written.subList(20, 40))
        .isEqualTo(written.subList(0, 20))
        .startsWith("numbers/p0/1/spell:out:0");
    assertThat(results.records()).isEqualTo(NUMBERS.stream().map(number -> "#" + number).toList());
  }

  @Test
  void lostAcknowledgementsCauseRedeliveryAndNoDuplicates() {
    AtomicInteger sent = new AtomicInteger();
    ListSource<Integer> later = ListSource.following(Codec.INT).add("p0", List.of(-1));
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .source("numbers", later)
        .rebalance()
        .map("spell", Codec.STRING, number -> "#" + number)
        .sink("out", results.sink());

    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.runUntil(() -> results.size() == 1);
    simulation.drop(
        message -> {
          boolean isForRelay = message.recipient().computation().equals("spell");
          if (isForRelay && message instanceof LaneMessage.Batch batch) {
            sent.addAndGet(batch.content().rows().size());
          }
          return isForRelay && message instanceof LaneMessage.MarkPersisted;
        });
    later.add("p0", NUMBERS);
    simulation.runUntil(() -> results.size() == 21);
    simulation.crash("spell");
    simulation.runUntil(() -> sent.get() >= 40);
    simulation.drop(message -> false);
    simulation.catchUp();
    assertThat(results.records()).hasSize(21).doesNotHaveDuplicates();
  }

  @Test
  void aSetInAnotherOrderIsHarmlessWithHashIds() {
    AtomicInteger calls = new AtomicInteger();
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .source("numbers", numbers)
        .<String>flatMap(
            "pair",
            Codec.STRING,
            (number, out) ->
                (calls.getAndIncrement() < 20 ? List.of("a", "b") : List.of("b", "a"))
                    .forEach(side -> out.emit(side + number)))
        .withHashIds()
        .sink("out", lingering());

    try (Job job = ENGINE.start(pipeline)) {
      await().until(() -> written.size() == 40);
      ENGINE.restartShard(name, "numbers", 0);
      ENGINE.restartShard(name, "out", 0);
      await().until(() -> written.size() >= 80);
      Jobs.catchUp(job);
    }
    assertThat(calls).hasValueGreaterThanOrEqualTo(40);
    assertThat(written.subList(written.size() - 40, written.size()))
        .isEqualTo(written.subList(0, 40));
    assertThat(results.records()).hasSize(40).doesNotHaveDuplicates();
  }

  @Test
  void timersAndVisitsNeitherRepeatNorVanish() {
    ListSpec<String> events = States.list("events", Codec.STRING);
    AtomicInteger openings = new AtomicInteger();
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .source("numbers", numbers)
        .keyBy(number -> number % 2, Codec.INT)
        .swift(
            "busy",
            Codec.STRING,
            (context, out) -> {
              ListState<String> log = context.register(events);
              context.onOpen(openings::incrementAndGet);
              context.onTimer(timer -> log.add("timer"));
              context.onVisit(
                  Duration.ofMillis(20), 1000, key -> log.add("visit at " + context.now()));
              return number -> {
                if (log.isEmpty()) {
                  context.timers().set(TimeDomain.PROCESSING_TIME, context.now() + 50);
                }
                log.add("record");
                out.emit("#" + number);
              };
            })
        .dependingOn(Dependency.INPUTS)
        .sink("out", lingering());

    try (Job job = ENGINE.start(pipeline)) {
      Callable<List<String>> log = () -> Jobs.query(job, "busy", events, 0).orElse(List.of());
      List<String> seen = await().until(log, list -> list.contains("timer") && list.size() > 13);
      ENGINE.restartShard(name, "busy", 0);
      await().until(() -> openings.get() == 2);
      List<String> after = await().until(log, list -> list.size() > seen.size() + 3);
      assertThat(after).startsWith(seen.toArray(String[]::new)).containsOnlyOnce("timer");
      assertThat(after).filteredOn(event -> event.startsWith("visit")).doesNotHaveDuplicates();
      assertThat(after).filteredOn("record"::equals).hasSize(10);
    }
  }

  @Test
  void anotherVersionIsRefusedAfterAFailureAndAcceptedAfterADrain() {
    AtomicBoolean broken = new AtomicBoolean(true);
    IntFunction<Pipeline> build =
        version -> {
          Pipeline pipeline = Pipeline.named(name);
          pipeline
              .source("numbers", numbers)
              .map("divide", Codec.INT, number -> number / (broken.get() ? 0 : 1))
              .version(version);
          return pipeline;
        };
    try (Job job = ENGINE.start(build.apply(1))) {
      assertThatThrownBy(job::await).hasCauseInstanceOf(ArithmeticException.class);
    }
    broken.set(false);
    assertThatThrownBy(() -> ENGINE.start(build.apply(2)))
        .hasMessageContainingAll("'divide' from version 1 to 2", "Drain");
    ENGINE.start(build.apply(1)).close();
    try (Job job = ENGINE.start(build.apply(2))) {
      assertThat(Jobs.catchUp(job)).isEqualTo(Job.Outcome.DRAINED);
    }
  }

  /** A sink that takes its records at once, and commits them only when the job drains. */
  private Sink<String, ?> lingering() {
    return lingering(results.sink());
  }

  private <S> Sink<String, S> lingering(Sink<String, S> sink) {
    return new Sink<>() {
      @Override
      public Codec<S> stagedCodec() {
        return sink.stagedCodec();
      }

      @Override
      public Duration linger() {
        return Duration.ofDays(1);
      }

      @Override
      public boolean readsIds() {
        return true;
      }

      @Override
      public SinkWriter<String, S> open(SinkContext context) throws Exception {
        SinkWriter<String, S> writer = sink.open(context);
        return new SinkWriter<>() {
          @Override
          public void write(String record) throws Exception {
            written.add(context.id());
            writer.write(record);
          }

          @Override
          public S prepare(long epoch) throws Exception {
            return writer.prepare(epoch);
          }

          @Override
          public void publish(S staged) throws Exception {
            writer.publish(staged);
          }
        };
      }
    };
  }
}
