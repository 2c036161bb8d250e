package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.Sinks;
import dev.apus.connector.UnavailableException;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Logged;
import dev.apus.support.SharedEngine;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a service that never calls {@code await} sees of its job. */
class TroubleTest {
  @RegisterExtension
  static final SharedEngine ENGINE =
      new SharedEngine(Settings.defaults().withStallTimeout(Duration.ofSeconds(2)));

  private final Pipeline pipeline = Pipeline.named(ENGINE.newName());

  @Test
  void aFailureIsLoggedOnceWithItsStepAndCause() {
    pipeline
        .source("in", ListSource.of(Codec.STRING, List.of("poison")))
        .map("parse", Codec.LONG, Long::parseLong);

    try (Logged logged = new Logged()) {
      try (Job job = ENGINE.start(pipeline)) {
        await().until(() -> job.completion().toCompletableFuture().isDone());
        assertThat(job.status().lastFailure().orElseThrow().message()).contains("'parse'");
      }
      assertThat(logged.linesWith("ERROR"))
          .singleElement()
          .asString()
          .contains(pipeline.name(), "'parse'", "NumberFormatException");
    }
  }

  @Test
  void aRefusedStartIsThrownAndNotLogged() {
    pipeline.pin("unit", "m").inbox("in", Codec.LONG);
    ENGINE.start(pipeline).close();

    try (Logged logged = new Logged()) {
      assertThatThrownBy(() -> ENGINE.start(pipeline.pin("unit", "km")))
          .hasMessageContaining("unit");
      assertThat(logged.linesWith("ERROR")).isEmpty();
    }
  }

  @Test
  void aStepThatHangsIsLoggedOnceAndShownUntilItReturns() {
    Semaphore gate = new Semaphore(0);
    pipeline
        .source("in", ListSource.following(Codec.LONG).add("p0", List.of(1L)))
        .filter(
            "stuck",
            number -> {
              gate.acquireUninterruptibly();
              return true;
            });

    try (Logged logged = new Logged();
        Job job = ENGINE.start(pipeline)) {
      await().until(() -> !job.status().stalls().isEmpty());
      assertThat(job.status().stalls())
          .singleElement()
          .asString()
          .contains("Step 'stuck'", "for 2 s", "TroubleTest.java");
      await().during(Duration.ofSeconds(1)).until(() -> job.status().stalls().size() == 1);

      gate.release();
      await().until(() -> job.status().stalls().isEmpty());
      assertThat(logged.linesWith("has not returned")).hasSize(1);
    }
  }

  @Test
  void aLongTurnOfCallsThatReturnIsNoStall() {
    pipeline
        .source("in", ListSource.of(Codec.LONG, Collections.nCopies(12, 1L)))
        .transform("slow", Codec.LONG, (context, out) -> number -> Thread.sleep(250));

    try (Logged logged = new Logged();
        Job job = ENGINE.start(pipeline)) {
      job.await();
      assertThat(logged.linesWith("has not returned")).isEmpty();
    }
  }

  @Test
  void theFirstStatusOfAContinuedJobHasItsCountsEvenWhileItsSinkIsAway() {
    AtomicBoolean isAway = new AtomicBoolean();
    pipeline
        .source("in", ListSource.following(Codec.LONG).add("p0", List.of(1L, 2L, 3L)))
        .sink("out", unreachableWhile(isAway, Sinks.discarding()));
    try (Job job = ENGINE.start(pipeline)) {
      Jobs.catchUp(job);
    }

    isAway.set(true);
    try (Job job = ENGINE.start(pipeline)) {
      JobStatus first = job.status();
      isAway.set(false);
      assertThat(first.read()).isEqualTo(3);
      assertThat(first.readSinceStart()).isZero();
      assertThat(first.committed("out")).isEqualTo(3);
    }
  }

  @Test
  void anInterruptBeforeOrDuringACloseDoesNotSkipTheDrain() throws InterruptedException {
    CountDownLatch delivering = new CountDownLatch(1);
    CountDownLatch mayDeliver = new CountDownLatch(1);
    pipeline
        .inbox("in", Codec.LONG)
        .sink(
            "out",
            Sinks.delivering(
                Codec.LONG,
                delivery -> {
                  delivering.countDown();
                  mayDeliver.await();
                }));
    Job job = ENGINE.start(pipeline);
    job.inbox("in", Codec.LONG).send(1L);
    delivering.await();

    AtomicBoolean isStillInterrupted = new AtomicBoolean();
    Thread closer =
        new Thread(
            () -> {
              Thread.currentThread().interrupt();
              job.close();
              isStillInterrupted.set(Thread.interrupted());
            });
    closer.start();
    await().until(() -> closer.getState() == Thread.State.TIMED_WAITING);
    closer.interrupt();
    await().until(() -> !closer.isInterrupted());
    mayDeliver.countDown();
    closer.join();

    assertThat(job.await()).isEqualTo(Job.Outcome.DRAINED);
    assertThat(isStillInterrupted).isTrue();
  }

  private static <S> Sink<Long, S> unreachableWhile(AtomicBoolean isAway, Sink<Long, S> sink) {
    return new Sink<>() {
      @Override
      public Codec<S> stagedCodec() {
        return sink.stagedCodec();
      }

      @Override
      public SinkWriter<Long, S> open(SinkContext context) throws Exception {
        if (isAway.get()) {
          throw new UnavailableException("it is away", null);
        }
        return sink.open(context);
      }
    };
  }
}
