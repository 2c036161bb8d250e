package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.Sinks;
import dev.apus.state.ReducingState;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An interrupt of users' code ends with its call. The engine's own ends the subtask. */
class InterruptsTest {
  @RegisterExtension
  static final SharedEngine ENGINE = new SharedEngine(Settings.defaults().withStateMemory(1));

  private static final List<Long> NUMBERS = LongStream.range(0, 300).boxed().toList();

  private final Pipeline pipeline = Pipeline.named(ENGINE.newName()).parallelism(1);
  private final Results<Long> results = new Results<>(Codec.LONG);
  private final Results<BadRecord> letters = new Results<>(BadRecord.CODEC);
  private final Set<String> reached = ConcurrentHashMap.newKeySet();

  @Test
  void anInterruptOfItsOwnReachesNoOtherCall() {
    Codec<Long> interrupting =
        Codec.LONG.asImmutable(
            n -> n,
            n -> {
              Thread.currentThread().interrupt();
              return n;
            });
    DataStream<Long> counted =
        pipeline
            .source("numbers", ListSource.of(Codec.LONG, NUMBERS))
            .map("map", Codec.LONG, n -> interrupt("map", n))
            .<Long>swift(
                "swift", Codec.LONG, (context, out) -> n -> out.emit(interrupt("swift", n)))
            .keyBy(n -> n % 100, Codec.LONG)
            .transform(
                "count",
                Codec.LONG,
                (context, out) -> {
                  ReducingState<Long> count = context.register(Jobs.COUNT);
                  context.onOpen(() -> interrupt("open", 0));
                  context.onOpen(() -> interrupt("open", 0));
                  return n -> out.emit(interrupt("count", count.add(1L)));
                })
            .callAsync(
                "call",
                Codec.LONG,
                n -> CompletableFuture.completedFuture(interrupt("call", n)),
                CallOptions.defaults());
    counted.sink("results", results.sink());
    counted.sink("interrupting", new InterruptingSink());
    pipeline
        .source("interrupted", ListSource.of(interrupting, NUMBERS))
        .filter("after-source", n -> interrupt("after-source", n) < 0)
        .sink("none", Sinks.discarding());
    try (Job job = ENGINE.start(pipeline)) {
      job.await();
      assertThat(job.status().restarts()).isZero();
    }
    assertThat(reached).isEmpty();
    assertThat(results.records().stream().filter(count -> count == 3)).hasSize(100);
  }

  @Test
  void aCallThatThrowsAfterAnInterruptFailsAlone() {
    StepStream<Long> step =
        pipeline
            .source("numbers", ListSource.of(Codec.LONG, NUMBERS))
            .transform(
                "step",
                Codec.LONG,
                (context, out) ->
                    n -> {
                      out.emit(interrupt("step", n));
                      if (n == 7) {
                        throw new InterruptedException();
                      }
                    });
    step.sink("results", results.sink());
    step.deadLetters().sink("letters", letters.sink());
    try (Job job = ENGINE.start(pipeline)) {
      job.await();
    }
    assertThat(reached).isEmpty();
    assertThat(results.records()).hasSize(NUMBERS.size() - 1);
    assertThat(letters.records()).extracting(BadRecord::text).containsExactly("7");
  }

  @Test
  void theEnginesInterruptEndsCodeThatDoesNotReturn() {
    CountDownLatch stuck = new CountDownLatch(2);
    CountDownLatch closed = new CountDownLatch(1);
    AtomicInteger calls = new AtomicInteger();
    DataStream<Long> numbers = pipeline.source("numbers", ListSource.of(Codec.LONG, NUMBERS));
    numbers
        .<Long>transform(
            "stuck",
            Codec.LONG,
            (context, out) -> {
              context.onClose(closed::countDown);
              return n -> {
                calls.incrementAndGet();
                stuck.countDown();
                new CountDownLatch(1).await();
              };
            })
        .deadLetters()
        .sink("letters", letters.sink());
    CompletableFuture<Long> unanswered = new CompletableFuture<>();
    numbers.callAsync(
        "unanswered",
        Codec.LONG,
        n -> {
          stuck.countDown();
          return unanswered;
        },
        CallOptions.defaults().withConcurrency(1).withTimeout(Duration.ofDays(1)));
    numbers.sink(
        "failing",
        Sinks.delivering(
            Codec.LONG,
            delivery -> {
              stuck.await();
              throw new ApusException("No licence.");
            }));
    try (Job job = ENGINE.start(pipeline)) {
      assertThatThrownBy(job::await).hasMessageContaining("No licence.");
    }
    assertThat(closed.getCount()).isZero();
    assertThat(calls).hasValue(1);
    assertThat(unanswered).isCancelled();
    assertThat(letters.records()).isEmpty();
  }

  /** Notes if the thread was interrupted before, and leaves it interrupted. */
  private long interrupt(String place, long number) {
    if (Thread.currentThread().isInterrupted()) {
      reached.add(place);
    }
    Thread.currentThread().interrupt();
    return number;
  }

  private final class InterruptingSink implements Sink<Long, Long> {
    @Override
    public Codec<Long> stagedCodec() {
      return Codec.LONG;
    }

    @Override
    public SinkWriter<Long, Long> open(SinkContext context) {
      interrupt("sink's open", 0);
      return new SinkWriter<>() {
        @Override
        public void write(Long record) {
          interrupt("write", record);
        }

        @Override
        public Long prepare(long epoch) {
          return interrupt("prepare", epoch);
        }

        @Override
        public void publish(Long staged) {
          interrupt("publish", staged);
        }
      };
    }
  }
}
