package dev.apus.table;

import static dev.apus.table.Upsert.delete;
import static dev.apus.table.Upsert.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.SortOrder;
import dev.apus.StatePage;
import dev.apus.StoredState;
import dev.apus.Table;
import dev.apus.TableView;
import dev.apus.codec.Codec;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables on real actors and a real journal. */
class TableViewTest {
  @TempDir Path folder;

  @Test
  void aFilteredAndMappedTableIsQueriedScannedAndWatched() throws Exception {
    Pipeline pipeline = Pipeline.named("views");
    Table<Long, String> large =
        pipeline
            .inbox("changes", Upsert.CODEC)
            .keyBy(Upsert::key, Codec.LONG)
            .toTable("orders", Row.FLAT, Upsert::row)
            .filter("large", row -> row.value() >= 10)
            .map("shown", Codec.STRING, (key, row) -> key + ":" + row.value());
    try (Engine engine = Engine.embedded(folder);
        Job job = engine.start(pipeline)) {
      Inbox<Upsert> inbox = job.inbox("changes", Upsert.CODEC);
      TableView<Long, String> view = large.in(job);
      BlockingQueue<Optional<String>> seen = watch(view.watch(1L));
      assertThat(seen.take()).isEmpty();
      Stream.of(put(1, 0, 5), put(2, 0, 3), put(3, 0, 30), put(1, 0, 12)).forEach(inbox::send);
      assertThat(seen.take()).contains("1:12");
      Stream.of(put(1, 7, 12), delete(1))
          .forEach(change -> inbox.send(change).toCompletableFuture().join());
      assertThat(seen.take()).isEmpty();
      Jobs.catchUp(job);

      assertThat(view.query(3L).toCompletableFuture().join()).contains("3:30");
      assertThat(view.query(2L).toCompletableFuture().join()).isEmpty();
      assertThat(view.scan()).containsExactly(new KeyValue<>(3L, "3:30"));
      List<KeyValue<Long, String>> paged = new ArrayList<>();
      String token = null;
      do {
        StatePage<Long, String> page = view.scanPage(1, token).toCompletableFuture().join();
        paged.addAll(page.entries());
        token = page.next().orElse(null);
      } while (token != null);
      assertThat(paged).containsExactly(new KeyValue<>(3L, "3:30"));
    }
  }

  @Test
  void anEventMeetsTheLastOfALongTableOnEveryRun() {
    List<Upsert> table = new ArrayList<>();
    LongStream.range(0, 20_000).forEach(key -> table.add(put(key + 2, 0, key)));
    table.add(put(1, 777, 1000));
    try (Engine engine = Engine.embedded(folder)) {
      for (int run = 0; run < 3; run++) {
        Results<Long> found = new Results<>(Codec.LONG);
        Pipeline pipeline = Pipeline.named("run-" + run);
        pipeline
            .source("events", ListSource.of(Row.FLAT, List.of(new Row(1, 5000))))
            .watermarks(Watermarks.ofMillis(Row::value, Duration.ZERO))
            .keyBy(Row::group, Codec.LONG)
            .lookUp(
                "tier",
                Upsert.table(pipeline, "users", ListSource.of(Upsert.CODEC, table), Row.FLAT),
                Codec.LONG,
                (event, user) -> user.map(Row::group).orElse(0L))
            .sink("found", found.sink());
        try (Job job = engine.start(pipeline)) {
          job.await();
        }
        assertThat(found.records()).containsExactly(777L);
      }
    }
  }

  @Test
  void itsStepsShowInThePlanAndTheirStateAsText() {
    Pipeline pipeline = Pipeline.named("shown");
    Upsert.table(
            pipeline,
            "orders",
            ListSource.of(Upsert.CODEC, List.of(put(1, 4, 5), put(2, 4, 6))),
            Row.FLAT)
        .groupBy(Row::group, Codec.LONG)
        .top("top", 1, SortOrder.ascending(Row::value));
    assertThat(pipeline.describe())
        .contains("orders + top.ranking.group", "top.ranking: Swift table, keyed by long");
    try (Engine engine = Engine.embedded(folder);
        Job job = engine.start(pipeline)) {
      job.await();
      List<StoredState.Row> stored = new ArrayList<>();
      engine.journal().state("shown").forKey("4", stored::add);
      assertThat(stored).extracting(StoredState.Row::state).containsExactly("top", "rest");
      assertThat(job.inspect("4").toCompletableFuture().join()).isEqualTo(stored);
    }
  }

  private static <T> BlockingQueue<T> watch(Flow.Publisher<T> publisher) {
    BlockingQueue<T> seen = new LinkedBlockingQueue<>();
    publisher.subscribe(
        new Flow.Subscriber<T>() {
          private Flow.Subscription subscription;

          @Override
          public void onSubscribe(Flow.Subscription given) {
            subscription = given;
            given.request(1);
          }

          @Override
          public void onNext(T next) {
            seen.add(next);
            subscription.request(1);
          }

          @Override
          public void onError(Throwable failure) {}

          @Override
          public void onComplete() {}
        });
    return seen;
  }
}
