package dev.apus;

import static dev.apus.support.Jobs.COUNT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.state.AggregatingSpec;
import dev.apus.state.AggregatingState;
import dev.apus.state.Aggregator;
import dev.apus.state.MapSpec;
import dev.apus.state.MapState;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Queries, watches and pages of a job on real actors. */
class QueriesTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final String name = ENGINE.newName();
  private final ListSource<Long> keys = ListSource.following(Codec.LONG);

  @Test
  void aQueryIsAnsweredByTheEntityOfItsKey() {
    AggregatingSpec<Long, Long, Boolean> inEntity =
        States.aggregating("where", Codec.LONG, new IsReadInEntity());
    Pipeline pipeline = Pipeline.named(name);
    keyed(pipeline)
        .transform(
            "where",
            Codec.LONG,
            (context, out) -> {
              AggregatingState<Long, Boolean> state = context.register(inEntity);
              return state::add;
            })
        .sink("results", new Results<>(Codec.LONG).sink());
    add(7L);
    try (Job job = ENGINE.start(pipeline)) {
      Jobs.catchUp(job);
      assertThat(Jobs.query(job, "where", inEntity, 7L)).contains(true);
    }
  }

  @Test
  void aWatchGivesThePresentValueThenChangesAndTheLastBeforeItCompletes() {
    Watcher<Long> watcher;
    try (Job job = startCounting(2)) {
      watcher = Watcher.of(job.watch("count", COUNT, 7L), Long.MAX_VALUE);
      watcher.awaitLast(Optional.empty());
      add(7L, 8L);
      watcher.awaitLast(Optional.of(1L));
      add(8L, 7L);
      job.catchUp().toCompletableFuture().join();
    }
    assertThat(watcher.end).succeedsWithin(PATIENCE);
    assertThat(watcher.values).containsExactly(Optional.empty(), Optional.of(1L), Optional.of(2L));
    assertThat(watcher.threads).containsExactly("apus-callbacks");
  }

  @Test
  void aSlowSubscriberGetsTheLatestValue() {
    try (Job job = startCounting(1)) {
      Watcher<Long> watcher = Watcher.of(job.watch("count", COUNT, 7L), 1);
      watcher.awaitLast(Optional.empty());
      for (long count = 1; count <= 3; count++) {
        add(7L);
        Optional<Long> expected = Optional.of(count);
        await().until(() -> Jobs.query(job, "count", COUNT, 7L).equals(expected));
      }
      watcher.subscription.join().request(1);
      watcher.awaitLast(Optional.of(3L));
      assertThat(watcher.values).hasSize(2);
    }
  }

  @Test
  void aWatchOutlivesARestartOfItsSubtask() {
    AtomicInteger starts = new AtomicInteger();
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    keyed(pipeline)
        .transform(
            "count",
            Codec.LONG,
            (context, out) -> {
              ReducingState<Long> count = context.register(COUNT);
              context.onOpen(starts::incrementAndGet);
              return key -> out.emit(count.add(1L));
            })
        .sink("results", new Results<>(Codec.LONG).sink());
    add(7L);
    try (Job job = ENGINE.start(pipeline)) {
      Watcher<Long> watcher = Watcher.of(job.watch("count", COUNT, 7L), Long.MAX_VALUE);
      watcher.awaitLast(Optional.of(1L));
      ENGINE.restartShard(name, "count", 0);
      await().atMost(PATIENCE).until(() -> starts.get() > 1);
      add(7L);
      watcher.awaitLast(Optional.of(2L));
      assertThat(watcher.values).doesNotHaveDuplicates();
    }
  }

  @Test
  void valuesWithoutEqualityAreComparedByTheirBytes() {
    MapSpec<Long, byte[]> blobs = States.map("blobs", Codec.LONG, Codec.BYTES);
    Results<Long> results = new Results<>(Codec.LONG);
    Pipeline pipeline = Pipeline.named(name);
    pipeline
        .source("numbers", keys)
        .keyBy(number -> 0L, Codec.LONG)
        .transform(
            "blobs",
            Codec.LONG,
            (context, out) -> {
              MapState<Long, byte[]> map = context.register(blobs);
              return number -> {
                map.put(0L, new byte[] {number.byteValue()});
                out.emit(number);
              };
            })
        .sink("results", results.sink());
    add(1L);
    Watcher<Map<Long, byte[]>> watcher;
    try (Job job = ENGINE.start(pipeline)) {
      await().until(() -> results.size() == 1);
      watcher = Watcher.of(job.watch("blobs", blobs, 0L), Long.MAX_VALUE);
      await().until(() -> watcher.values.size() == 1);
      add(1L);
      await().until(() -> results.size() == 2);
      add(2L);
      await().until(() -> results.size() == 3);
    }
    assertThat(watcher.end).succeedsWithin(PATIENCE);
    assertThat(watcher.values)
        .extracting(map -> (int) map.orElseThrow().get(0L)[0])
        .containsExactly(1, 2);
  }

  @Test
  void watchesAreBoundedAndACancelledOneMakesRoom() {
    try (Job job = startCounting(1)) {
      Flow.Publisher<Optional<Long>> publisher = job.watch("count", COUNT, 7L);
      List<Watcher<Long>> all = new ArrayList<>();
      for (int i = 0; i < 4096; i++) {
        all.add(Watcher.of(publisher, Long.MAX_VALUE));
      }
      Watcher.of(publisher, 1).assertFails("has 4096 watches");

      all.remove(0).subscription.join().cancel();
      all.add(Watcher.of(publisher, Long.MAX_VALUE));
      add(7L);
      await()
          .atMost(PATIENCE)
          .until(() -> all.stream().allMatch(each -> each.values.contains(Optional.of(1L))));
    }
  }

  @Test
  void aWatchFailsWithItsJob() {
    Pipeline pipeline = Pipeline.named(name);
    keyed(pipeline)
        .transform(
            "count",
            Codec.LONG,
            (context, out) -> {
              context.register(COUNT);
              return key -> {
                throw new IllegalStateException("broken");
              };
            })
        .sink("results", new Results<>(Codec.LONG).sink());
    try (Job job = ENGINE.start(pipeline)) {
      Watcher<Long> watcher = Watcher.of(job.watch("count", COUNT, 7L), 1);
      watcher.awaitLast(Optional.empty());
      add(7L);
      watcher.assertFails("broken");
    }
  }

  @Test
  void aMisusedWatchSaysWhatIsWrong() {
    Job job = startCounting(1);
    Flow.Publisher<Optional<Long>> publisher = job.watch("count", COUNT, 7L);
    assertThatThrownBy(() -> job.watch("count", COUNT, "seven")).hasMessageContaining("not one");
    Watcher.of(publisher, 0).assertFails("Request 1 or more");
    job.close();
    Watcher.of(publisher, 1).assertFails("is closed");
  }

  @Test
  void pagesGiveEveryKeyOnceEvenOverARescale() {
    keys.add("p0", LongStream.range(0, 100).boxed().toList());
    List<KeyValue<Long, Long>> whole;
    StatePage<Long, Long> page;
    try (Job job = startCounting(3)) {
      Jobs.catchUp(job);
      whole = job.scan("count", COUNT, Codec.LONG).toList();
      page = pageOf(job, 45, null);
      assertThat(page.entries()).hasSize(45);
    }
    List<KeyValue<Long, Long>> paged = new ArrayList<>(page.entries());
    try (Job job = startCounting(2)) {
      while (page.next().isPresent()) {
        assertThat(page.next().get()).matches("[A-Za-z0-9_-]+");
        page = pageOf(job, 7, page.next().get());
        assertThat(page.entries()).hasSizeLessThanOrEqualTo(7);
        paged.addAll(page.entries());
      }
    }
    assertThat(paged).hasSize(100).isEqualTo(whole);
  }

  @Test
  void aBadTokenOrLimitIsRefused() {
    add(1L, 2L, 3L);
    Pipeline other = Pipeline.named(ENGINE.newName());
    Jobs.count(keyed(other)).sink("results", new Results<>(Codec.LONG).sink());
    try (Job job = startCounting(1);
        Job otherJob = ENGINE.start(other)) {
      Jobs.catchUp(job);
      String token = pageOf(job, 1, null).next().orElseThrow();
      for (String bad :
          List.of("", "not a token", "AAAAAAAAAAAA", token.substring(1), token + "AA")) {
        assertThatThrownBy(() -> pageOf(job, 1, bad))
            .isInstanceOf(ApusException.class)
            .hasMessageContaining("not from a scan of state 'count'");
      }
      assertThatThrownBy(() -> pageOf(otherJob, 1, token)).hasMessageContaining("not from a scan");
      assertThatThrownBy(() -> pageOf(job, 0, null)).hasMessageContaining("limit of 1 or more");
    }
  }

  private static StatePage<Long, Long> pageOf(Job job, int limit, @Nullable String token) {
    return job.scanPage("count", COUNT, Codec.LONG, limit, token).toCompletableFuture().join();
  }

  private Job startCounting(int parallelism) {
    Pipeline pipeline = Pipeline.named(name).parallelism(parallelism);
    Jobs.count(keyed(pipeline)).sink("results", new Results<>(Codec.LONG).sink());
    return ENGINE.start(pipeline);
  }

  private KeyedStream<Long, Long> keyed(Pipeline pipeline) {
    return pipeline.source("keys", keys).keyBy(key -> key, Codec.LONG);
  }

  private void add(Long... records) {
    keys.add("p0", List.of(records));
  }

  private static final class IsReadInEntity implements Aggregator<Long, Long, Boolean> {
    @Override
    public Long create() {
      return 0L;
    }

    @Override
    public Long add(Long sum, Long value) {
      return sum + value;
    }

    @Override
    public Boolean result(Long sum) {
      return StackWalker.getInstance()
          .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".KeyEntity")));
    }
  }

  private static final class Watcher<R> implements Flow.Subscriber<Optional<R>> {
    final List<Optional<R>> values = new CopyOnWriteArrayList<>();
    final Set<String> threads = ConcurrentHashMap.newKeySet();
    final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    final CompletableFuture<Boolean> end = new CompletableFuture<>();

    static <R> Watcher<R> of(Flow.Publisher<Optional<R>> publisher, long demand) {
      Watcher<R> watcher = new Watcher<>();
      publisher.subscribe(watcher);
      watcher.subscription.join().request(demand);
      return watcher;
    }

    void awaitLast(Optional<R> value) {
      await()
          .atMost(PATIENCE)
          .until(() -> !values.isEmpty() && values.get(values.size() - 1).equals(value));
    }

    void assertFails(String message) {
      assertThat(end).failsWithin(PATIENCE).withThrowableThat().withMessageContaining(message);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      threads.add(Thread.currentThread().getName());
      subscription.complete(given);
    }

    @Override
    public void onNext(Optional<R> value) {
      threads.add(Thread.currentThread().getName());
      values.add(value);
    }

    @Override
    public void onError(Throwable failure) {
      end.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      threads.add(Thread.currentThread().getName());
      end.complete(true);
    }
  }
}
