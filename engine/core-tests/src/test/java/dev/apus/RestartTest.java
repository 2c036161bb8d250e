package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Subtasks that fail on real actors are started again, and nothing is lost or repeated. */
class RestartTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  @RegisterExtension
  static final SharedEngine IMPATIENT =
      new SharedEngine(Settings.defaults().withStallTimeout(Duration.ofSeconds(1)));

  record Tally(long count, long sum) {}

  private static final ReducingSpec<Tally> TALLY =
      States.reducing(
          "tally",
          Codec.ofRecord(Tally.class),
          (a, b) -> new Tally(a.count + b.count, a.sum + b.sum));

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void j10AKeyIsExactWhenItsShardRestartsDuringRecovery(boolean swift) {
    String name = ENGINE.newName();
    ListSource<Long> numbers =
        ListSource.following(Codec.LONG).add("p0", LongStream.rangeClosed(1, 50).boxed().toList());
    AtomicInteger openings = new AtomicInteger();
    Processor<KeyedContext<String>, Long, Tally> tallying =
        (context, out) -> {
          ReducingState<Tally> tally = context.register(TALLY);
          context.onOpen(
              () -> {
                // The ledger has just been read, and a Swift map has yet to replay.
                if (openings.incrementAndGet() == 2) {
                  ENGINE.restartShard(name, "tally", 0);
                }
              });
          return number -> out.emit(tally.add(new Tally(1, number)));
        };
    Results<Tally> results = new Results<>(Codec.ofRecord(Tally.class));
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    KeyedStream<String, Long> keyed =
        pipeline.source("numbers", numbers).keyBy(number -> "k", Codec.STRING);
    (swift
            ? keyed.swift("tally", Codec.ofRecord(Tally.class), tallying)
            : keyed.transform("tally", Codec.ofRecord(Tally.class), tallying))
        .sink("results", results.sink());

    try (Job job = ENGINE.start(pipeline)) {
      await().until(() -> results.size() == 50);
      ENGINE.restartShard(name, "tally", 0);
      numbers.add("p0", LongStream.rangeClosed(51, 100).boxed().toList());
      await().until(() -> openings.get() == 3);
      Jobs.catchUp(job);
      assertThat(Jobs.query(job, "tally", TALLY, "k")).contains(new Tally(100, 5050));
    }
    assertThat(results.records())
        .isEqualTo(
            LongStream.rangeClosed(1, 100).mapToObj(n -> new Tally(n, n * (n + 1) / 2)).toList());
  }

  @Test
  void closingInterruptsAStuckCallAndLosesNothing() throws InterruptedException {
    CountDownLatch entered = new CountDownLatch(1);
    Results<Long> results = new Results<>(Codec.LONG);
    Pipeline pipeline = Pipeline.named(ENGINE.newName()).parallelism(1);
    StepStream<Long> stuck =
        pipeline
            .source("numbers", ListSource.of(Codec.LONG, List.of(1L)))
            .transform(
                "stuck",
                Codec.LONG,
                (context, out) ->
                    number -> {
                      if (entered.getCount() > 0) {
                        entered.countDown();
                        new CountDownLatch(1).await();
                      }
                      out.emit(number);
                    })
            .retries(0);
    stuck.sink("results", results.sink());
    stuck.deadLetters().sink("letters", Sinks.discarding());
    Job first = IMPATIENT.start(pipeline);
    entered.await();
    first.close();

    Job second = IMPATIENT.start(pipeline);
    second.await();
    assertThat(results.records()).containsExactly(1L);
    assertThat(second.status().rejected()).isZero();
  }

  @Test
  void aShardThatStopsInMidTurnDoesNotWaitForItsEntities() {
    String name = ENGINE.newName();
    AtomicBoolean stopped = new AtomicBoolean();
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .source("numbers", ListSource.of(Codec.LONG, LongStream.range(0, 50).boxed().toList()))
        .keyBy(number -> number, Codec.LONG)
        .transform(
            "tally",
            Codec.LONG,
            (context, out) ->
                number -> {
                  if (!stopped.getAndSet(true)) {
                    ENGINE.restartShard(name, "tally", 0);
                    await().until(() -> !ENGINE.hasEntityOf(name, "tally", Codec.LONG.toBytes(1L)));
                  }
                  out.emit(number);
                });
    try (Job job = ENGINE.start(pipeline)) {
      await().until(() -> job.completion().toCompletableFuture().isDone());
      assertThat(job.status().emitted("tally", "out")).isEqualTo(50);
    }
  }

  @Test
  void aSinkThatFailsForAWhileIsStartedAgain() {
    AtomicInteger attempts = new AtomicInteger();
    Map<String, List<Long>> delivered = new ConcurrentHashMap<>();
    Pipeline pipeline = Pipeline.named(ENGINE.newName()).parallelism(1);
    pipeline
        .source("numbers", ListSource.of(Codec.LONG, List.of(1L, 2L, 3L)))
        .sink(
            "flaky",
            Sinks.delivering(
                Codec.LONG,
                delivery -> {
                  if (attempts.incrementAndGet() <= 3) {
                    throw new IOException("not now");
                  }
                  delivered.put(delivery.id(), delivery.records());
                }));
    try (Job job = ENGINE.start(pipeline)) {
      assertThat(job.await()).isEqualTo(Job.Outcome.FINISHED);
      assertThat(job.status().restarts()).isEqualTo(3);
    }
    assertThat(delivered.values().stream().flatMap(List::stream))
        .containsExactlyInAnyOrder(1L, 2L, 3L);
  }
}
