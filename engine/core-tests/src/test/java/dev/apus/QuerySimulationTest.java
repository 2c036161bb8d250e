package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.KeyedSpec;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a subtask answers queries and watches, with its disk held up and under faults. */
class QuerySimulationTest {
  private static final String STEP = "state";
  private static final ValueSpec<Long> LAST = States.value("last", Codec.LONG);
  private static final ListSpec<Long> TRAIL = States.list("trail", Codec.LONG);

  /** A negative value clears the key. */
  record Put(long key, long value) {}

  private final ListSource<Put> puts = ListSource.following(Codec.ofRecord(Put.class));
  private final Simulation calm = Simulation.calm();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyAKeyWithAnUncommittedChangeWaitsForTheDisk(boolean swift) {
    start(swift, LAST, new Put(1, 10), new Put(2, 20));
    calm.holdWritesOf(STEP);
    put(new Put(1, 11));

    StateQuery changed = post(ofKey(LAST, 1));
    StateQuery page =
        post(
            new StateQuery.OfKeysAfter(
                StateView.of(LAST), KeyCursor.START, new CompletableFuture<>()));
    assertThat(answerOf(post(ofKey(LAST, 2)))).contains(20L);
    assertThat(answerOf(post(ofKey(LAST, 3)))).isEmpty();
    assertThat(changed.answer()).isNotDone();
    assertThat(page.answer()).isNotDone();

    calm.releaseWrites();
    calm.runUntil(() -> page.answer().isDone());
    assertThat(answerOf(changed)).contains(11L);
  }

  @Test
  void aKeyThatWasClearedAndForgottenStillWaitsForTheDisk() {
    start(false, LAST, new Put(1, 10), new Put(2, 20));
    calm.holdWritesOf(STEP);
    put(new Put(1, -1));

    StateQuery cleared = post(ofKey(LAST, 1));
    assertThat(answerOf(post(ofKey(LAST, 2)))).contains(20L);
    assertThat(cleared.answer()).isNotDone();

    calm.releaseWrites();
    calm.runUntil(() -> cleared.answer().isDone());
    assertThat(answerOf(cleared)).isEmpty();
  }

  @Test
  void aReadyAnswerPassesAnyNumberOfHeldOnes() {
    start(false, LAST, new Put(1, 10), new Put(2, 20));
    calm.holdWritesOf(STEP);
    put(new Put(1, 11));
    for (int i = 0; i < 5000; i++) {
      calm.post(STEP, 0, ofKey(LAST, 1));
    }
    calm.runFor(100);

    assertThat(answerOf(post(ofKey(LAST, 2)))).contains(20L);
  }

  @Test
  void expiryByAnUncommittedWatermarkIsNotShown() {
    ValueSpec<Long> expiring = LAST.expiring(TimeToLive.ofEventTime(Duration.ofMillis(100)));
    start(false, expiring, new Put(1, 10));
    calm.holdWritesOf(STEP);
    put(new Put(2, 20));
    put(new Put(2, 500));

    StateQuery query = post(ofKey(expiring, 1));
    assertThat(query.answer()).isNotDone();

    calm.releaseWrites();
    calm.runUntil(() -> query.answer().isDone());
    assertThat(answerOf(query)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWatchWaitsForAnotherValueAndThenForItsCommit(boolean swift) {
    start(swift, LAST, new Put(1, 10));
    StateQuery.Version seen = post(ofChange(LAST, 1, null)).answer().join().version();
    StateQuery watch = post(ofChange(LAST, 1, seen));
    put(new Put(1, 10), new Put(2, 20));
    assertThat(watch.answer()).isNotDone();

    calm.holdWritesOf(STEP);
    put(new Put(1, 11));
    assertThat(watch.answer()).isNotDone();

    calm.releaseWrites();
    calm.runUntil(() -> watch.answer().isDone());
    assertThat(answerOf(watch)).contains(11L);
  }

  /**
   * The Transform's trails differ each time a call is made again, and the Swift map's with the
   * order of its input. So what a crash took back is not a prefix of the final trail.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWatchNeverShowsWhatACrashTakesBackNorGoesBackInTime(boolean swift) {
    int keys = 4;
    int records = 120;
    Simulation.forSeeds(
        150,
        simulation -> {
          ListSource<Long> source = ListSource.bounded(Codec.LONG);
          source.add("0", LongStream.range(0, records / 2).boxed().toList());
          source.add("1", LongStream.range(records / 2, records).boxed().toList());
          AtomicLong calls = new AtomicLong();
          Pipeline pipeline = Pipeline.named("trails").parallelism(2);
          keep(
              pipeline.source("numbers", source).keyBy(number -> number % keys, Codec.LONG),
              swift,
              (context, out) -> {
                ListState<Long> trail = context.register(TRAIL);
                return number -> trail.add(swift ? number : calls.incrementAndGet());
              });
          simulation.start(pipeline);

          List<Follower> followers = LongStream.range(0, keys).mapToObj(Follower::new).toList();
          for (int round = 0;
              followers.stream().anyMatch(f -> f.size() < records / keys);
              round++) {
            assertThat(round).as("rounds until every trail is whole").isLessThan(100_000);
            followers.forEach(follower -> follower.poll(simulation));
            simulation.runFor(1 + simulation.random().nextInt(10));
          }
          simulation.await();

          var trails = simulation.scan(STEP, TRAIL, Codec.LONG);
          for (Follower follower : followers) {
            List<Long> trail = trails.get(follower.key);
            assertThat(follower.shown)
                .allSatisfy(shown -> assertThat(shown).isEqualTo(trail.subList(0, shown.size())))
                .extracting(List::size)
                .isSorted()
                .doesNotHaveDuplicates();
          }
        });
  }

  /** Watches one key as a job's asker does. */
  private static final class Follower {
    final long key;
    final List<List<Long>> shown = new ArrayList<>();
    private StateQuery query;

    Follower(long key) {
      this.key = key;
      query = ofChange(TRAIL, key, null);
    }

    int size() {
      return shown.isEmpty() ? 0 : shown.get(shown.size() - 1).size();
    }

    void poll(Simulation simulation) {
      if (query.answer().isDone()) {
        StateQuery.Page page = query.answer().join();
        shown.add(page.<List<Long>>only().orElse(List.of()));
        query = ofChange(TRAIL, key, page.version());
      }
      simulation.post(STEP, 0, query);
    }
  }

  private void start(boolean swift, ValueSpec<Long> spec, Put... first) {
    Pipeline pipeline = Pipeline.named("puts").parallelism(1);
    keep(
        pipeline
            .source("puts", puts)
            .watermarks(Watermarks.ofMillis(Put::value, Duration.ZERO))
            .keyBy(Put::key, Codec.LONG),
        swift,
        (context, out) -> {
          ValueState<Long> last = context.register(spec);
          return put -> {
            if (put.value < 0) {
              last.clear();
            } else {
              last.set(put.value);
            }
          };
        });
    puts.add("p0", List.of(first));
    calm.start(pipeline).runFor(5000);
  }

  private static <T> void keep(
      KeyedStream<Long, T> stream, boolean swift, Processor<KeyedContext<Long>, T, Long> code) {
    (swift ? stream.swift(STEP, Codec.LONG, code) : stream.transform(STEP, Codec.LONG, code))
        .parallelism(1)
        .sink("results", new Results<>(Codec.LONG).sink());
  }

  private void put(Put... records) {
    puts.add("p0", List.of(records));
    calm.runFor(200);
  }

  private StateQuery post(StateQuery query) {
    calm.post(STEP, 0, query);
    calm.runFor(10);
    return query;
  }

  private static Optional<Long> answerOf(StateQuery query) {
    assertThat(query.answer()).isDone();
    return query.answer().join().only();
  }

  private static StateQuery ofKey(KeyedSpec<?, ?> state, long key) {
    return new StateQuery.OfKey(
        StateView.of(state), Codec.LONG.toBytes(key), new CompletableFuture<>());
  }

  private static StateQuery ofChange(
      KeyedSpec<?, ?> state, long key, StateQuery.@Nullable Version seen) {
    return new StateQuery.OfChange(
        StateView.of(state), Codec.LONG.toBytes(key), seen, new CompletableFuture<>());
  }
}
