package dev.apus;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Asynchronous calls: on real actors where a test answers them, and else on the simulator. */
class AsyncCallsTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private static final CallOptions PROMPT = CallOptions.defaults().withRetries(2, Duration.ZERO);
  private static final CallOptions HASTY = PROMPT.withTimeout(Duration.ofMillis(1));
  private static final CallOptions PATIENT = PROMPT.withTimeout(Duration.ofDays(1));

  private final Pipeline pipeline = Pipeline.named(ENGINE.newName()).parallelism(1);
  private final Results<Long> results = new Results<>(Codec.LONG);
  private final Results<BadRecord> letters = new Results<>(BadRecord.CODEC);
  private final List<Long> started = new CopyOnWriteArrayList<>();
  private final Map<Long, CompletableFuture<Long>> open = new ConcurrentHashMap<>();

  @Test
  void noMoreCallsOverlapThanAllowedAndResultsKeepTheOrderOfTheInput() {
    List<Long> overlaps = new CopyOnWriteArrayList<>();
    Function<Long, CompletionStage<Long>> call =
        number -> {
          overlaps.add(1 + open.values().stream().filter(other -> !other.isDone()).count());
          return byHand(number);
        };
    numbers(6)
        .callAsync("call", Codec.LONG, call, PATIENT.withConcurrency(3))
        .sink("results", results.sink());
    try (Job job = ENGINE.start(pipeline)) {
      awaitStarted(0L, 1L, 2L);
      LongStream.of(2, 3, 4, 5, 1, 0).forEach(this::answer);
      job.await();
    }
    assertThat(overlaps).containsExactly(1L, 2L, 3L, 3L, 3L, 3L);
    assertThat(results.records()).containsExactly(0L, 10L, 20L, 30L, 40L, 50L);
  }

  @Test
  void callsOfOneKeyFollowEachOtherAndThoseOfOthersOverlap() {
    numbers(6)
        .keyBy(number -> number % 2, Codec.LONG)
        .callAsync("call", Codec.LONG, this::byHand, PATIENT)
        .sink("results", results.sink());
    try (Job job = ENGINE.start(pipeline)) {
      awaitStarted(0L, 1L);
      answer(1);
      answer(3);
      awaitStarted(0L, 1L, 3L, 5L);
      LongStream.of(0, 2, 4, 5).forEach(this::answer);
      job.await();
    }
    assertThat(started).containsExactly(0L, 1L, 3L, 5L, 2L, 4L);
    assertThat(results.records()).containsExactly(0L, 10L, 20L, 30L, 40L, 50L);
  }

  @Test
  void recordsThatArriveOneByOneStillOverlap() {
    ListSource<Long> source = ListSource.following(Codec.LONG).add("p0", List.of(0L));
    Results<Long> read = new Results<>(Codec.LONG);
    DataStream<Long> numbers = pipeline.source("numbers", source);
    numbers.sink("read", read.sink());
    numbers.callAsync("call", Codec.LONG, this::byHand, PATIENT).sink("results", results.sink());
    try (Job job = ENGINE.start(pipeline)) {
      awaitStarted(0L);
      for (long number = 1; number <= 3; number++) {
        long count = number + 1;
        source.add("p0", List.of(number));
        await().until(() -> read.size() == count);
      }
      answer(0);
      awaitStarted(0L, 1L, 2L, 3L);
      LongStream.of(3, 2, 1).forEach(this::answer);
      job.drain().toCompletableFuture().join();
    }
    assertThat(results.records()).containsExactly(0L, 10L, 20L, 30L);
  }

  @Test
  void aRetryPausesLongerEachTimeAndHoldsItsKeyBack() {
    List<Long> times = new ArrayList<>();
    Function<Long, CompletionStage<Long>> flaky =
        number -> {
          started.add(number);
          times.add(System.nanoTime());
          if (started.size() == 1) {
            throw new IllegalStateException("refused");
          }
          return started.size() == 2 ? failedFuture(new IOException()) : completedFuture(number);
        };
    run(
        numbers(2)
            .keyBy(number -> 0L, Codec.LONG)
            .callAsync("call", Codec.LONG, flaky, PROMPT.withRetries(2, Duration.ofMillis(20))));

    assertThat(started).containsExactly(0L, 0L, 0L, 1L);
    assertThat(times.get(1) - times.get(0)).isGreaterThanOrEqualTo(20_000_000);
    assertThat(times.get(2) - times.get(1)).isGreaterThanOrEqualTo(40_000_000);
    assertThat(results.records()).containsExactly(0L, 1L);
  }

  @Test
  void eachBadRecordIsADeadLetterByItself() {
    List<CompletableFuture<Long>> silent = new ArrayList<>();
    Function<Long, CompletionStage<Long>> call =
        number -> {
          started.add(number);
          return switch (number.intValue()) {
            case 1 -> failedFuture(new IOException("unreachable"));
            case 2 -> {
              silent.add(new CompletableFuture<>());
              yield silent.get(silent.size() - 1);
            }
            case 3 -> completedFuture(null);
            case 4 -> null;
            default -> completedFuture(number);
          };
        };
    StepStream<Long> step =
        numbers(7)
            .keyBy(number -> number == 5 ? null : 0L, Codec.LONG)
            .callAsync("call", Codec.LONG, call, PROMPT.withTimeout(Duration.ofMillis(5)));
    step.deadLetters().sink("letters", letters.sink());
    run(step);

    assertThat(results.records()).containsExactly(0L, 6L);
    // The last try of the silent record comes between two answers to the first.
    assertThat(started).containsExactly(0L, 1L, 1L, 1L, 2L, 2L, 2L, 0L, 2L, 0L, 3L, 4L, 6L);
    assertThat(silent).allMatch(CompletableFuture::isCancelled);
    assertThat(letters.records())
        .extracting(letter -> letter.text() + " at " + letter.offset() + ": " + letter.reason())
        .satisfiesExactlyInAnyOrder(
            text -> assertThat(text).isEqualTo("1 at 2: java.io.IOException: unreachable"),
            text -> assertThat(text).contains("2 at 3", "no result after 5 ms"),
            text -> assertThat(text).contains("3 at 4", "gave null"),
            text -> assertThat(text).contains("4 at 5", "gave null"),
            text -> assertThat(text).contains("5 at 6", "its key is null"));
  }

  @Test
  void aResultThatItsCodecRefusesIsADeadLetter() {
    record Name(String text) {}
    Results<Name> names = new Results<>(Codec.ofRecord(Name.class));
    StepStream<Name> step =
        numbers(2)
            .callAsync(
                "call",
                Codec.ofRecord(Name.class),
                number -> completedFuture(new Name(number == 0 ? null : "one")),
                PROMPT);
    step.deadLetters().sink("letters", letters.sink());
    step.sink("names", names.sink());
    Simulation.calm().start(pipeline).await();

    assertThat(names.records()).containsExactly(new Name("one"));
    assertThat(letters.records()).extracting(BadRecord::text).containsExactly("0");
  }

  @Test
  void withoutDeadLettersAFailureStopsTheJobAndNamesItsRecord() {
    Function<Long, CompletionStage<Long>> call =
        number -> number == 2 ? failedFuture(new IOException("unreachable")) : byHand(number);
    assertThatThrownBy(() -> run(numbers(4).callAsync("call", Codec.LONG, call, PATIENT)))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("Step 'call'", "p0:3", "(2)", "3 times", "deadLetters()")
        .hasCauseInstanceOf(IOException.class);
    assertThat(open.values()).hasSize(3).allMatch(CompletableFuture::isCancelled);
  }

  @Test
  void anErrorIsNeitherTriedAgainNorADeadLetter() {
    Function<Long, CompletionStage<Long>> call =
        number -> {
          started.add(number);
          return failedFuture(new LinkageError("no such class"));
        };
    StepStream<Long> step = numbers(1).callAsync("call", Codec.LONG, call, PROMPT);
    step.deadLetters().sink("letters", letters.sink());
    assertThatThrownBy(() -> run(step)).hasMessageContainingAll("Step 'call'", "no such class");
    assertThat(started).containsExactly(0L);
  }

  @Test
  void aServiceThatFallsSilentIsWaitedForAndARecordThatAlwaysTimesOutIsStillBad() {
    for (int silentFrom : List.of(0, 5, 19)) {
      for (int concurrency : List.of(1, 64)) {
        AsyncCallsTest run = new AsyncCallsTest();
        Function<Long, CompletionStage<Long>> call =
            number -> {
              run.started.add(number);
              boolean isDown = run.started.size() > silentFrom && run.started.size() < 100;
              return isDown || number % 10 == 0
                  ? new CompletableFuture<>()
                  : completedFuture(number);
            };
        StepStream<Long> step =
            run.numbers(20).callAsync("call", Codec.LONG, call, HASTY.withConcurrency(concurrency));
        step.deadLetters().sink("letters", run.letters.sink());
        run.run(step);

        assertThat(run.results.records())
            .isEqualTo(range(20).stream().filter(number -> number % 10 != 0).toList());
        assertThat(run.letters.records())
            .extracting(BadRecord::text)
            .containsExactlyInAnyOrder("0", "10");
      }
    }
  }

  @Test
  void aSilentRecordThatIsAloneIsJudgedOnceAnotherHasCome() {
    ListSource<Long> source = ListSource.following(Codec.LONG).add("p0", List.of(0L));
    StepStream<Long> step =
        pipeline
            .source("numbers", source)
            .callAsync("call", Codec.LONG, n -> n == 0 ? byHand(n) : completedFuture(n), HASTY);
    step.sink("results", results.sink());
    step.deadLetters().sink("letters", letters.sink());
    try (Job job = ENGINE.start(pipeline)) {
      await().until(() -> !job.status().outages().isEmpty());
      assertThat(job.status().outages()).singleElement().asString().contains("'call'", "in time");
      source.add("p0", List.of(1L));
      await().atMost(Duration.ofMinutes(1)).until(() -> results.size() + letters.size() == 2);
      await().until(() -> job.status().outages().isEmpty());
    }
    assertThat(letters.records()).extracting(BadRecord::text).containsExactly("0");
  }

  @Test
  void everyRecordHasOneResultOrDeadLetterThroughCrashes() {
    Simulation.forSeeds(
        60,
        simulation -> {
          Results<Long> good = new Results<>(Codec.LONG);
          Results<BadRecord> bad = new Results<>(BadRecord.CODEC);
          Pipeline crashing = Pipeline.named("calls").parallelism(2);
          StepStream<Long> step =
              crashing
                  .source("numbers", ListSource.of(Codec.LONG, range(100)))
                  .keyBy(number -> number % 3, Codec.LONG)
                  .callAsync(
                      "call",
                      Codec.LONG,
                      n -> n % 10 == 0 ? failedFuture(new IOException()) : completedFuture(n),
                      PROMPT.withConcurrency(2));
          step.keyBy(number -> number % 3, Codec.LONG).sink("good", good.sink());
          step.deadLetters().sink("bad", bad.sink());
          simulation.start(crashing).await();

          for (long key : range(3)) {
            assertThat(good.records().stream().filter(n -> n % 3 == key))
                .isEqualTo(range(100).stream().filter(n -> n % 3 == key && n % 10 != 0).toList());
          }
          assertThat(bad.records()).hasSize(10).doesNotHaveDuplicates();
        });
  }

  @Test
  void impossibleOptionsAreRefused() {
    assertThatThrownBy(() -> PROMPT.withConcurrency(0)).hasMessageContaining("1 or more");
    assertThatThrownBy(() -> PROMPT.withTimeout(Duration.ZERO)).hasMessageContaining("positive");
    assertThatThrownBy(() -> PROMPT.withRetries(-1, Duration.ZERO))
        .hasMessageContaining("0 or more");
  }

  private DataStream<Long> numbers(int count) {
    return pipeline.source("numbers", ListSource.of(Codec.LONG, range(count)));
  }

  private static List<Long> range(int count) {
    return LongStream.range(0, count).boxed().toList();
  }

  private void run(DataStream<Long> stream) {
    stream.sink("results", results.sink());
    Simulation.calm().start(pipeline).await();
  }

  private CompletionStage<Long> byHand(Long number) {
    CompletableFuture<Long> call = new CompletableFuture<>();
    started.add(number);
    open.put(number, call);
    return call;
  }

  private void awaitStarted(Long... numbers) {
    await().untilAsserted(() -> assertThat(started).containsExactly(numbers));
  }

  private void answer(long number) {
    await().until(() -> open.containsKey(number));
    open.get(number).complete(10 * number);
  }
}
