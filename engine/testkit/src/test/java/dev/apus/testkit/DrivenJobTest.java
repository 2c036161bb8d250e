package dev.apus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.Received;
import dev.apus.SourceStream;
import dev.apus.StatePage;
import dev.apus.StoredState;
import dev.apus.SubscriptionOptions;
import dev.apus.Table;
import dev.apus.ValueStream;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The driver's job, as application code uses it. */
class DrivenJobTest {
  record Order(String customer, long cents) {}

  private final Pipeline pipeline = Pipeline.named("shop");
  private final SourceStream<Order> orders = pipeline.inbox("orders", Order.class);
  private final ValueStream<String, Long> totals =
      orders
          .keyBy(Order::customer)
          .fold("totals", 0L, (total, order) -> Math.addExact(total, order.cents));
  private final Table<String, Order> last = orders.keyBy(Order::customer).toTable("last");
  private PipelineDriver driver;
  private Job job;
  private Inbox<Order> inbox;

  @BeforeEach
  void start() {
    totals.subscription("changes");
    driver = PipelineDriver.start(pipeline);
    job = driver.job();
    inbox = orders.in(job);
  }

  @AfterEach
  void close() {
    driver.close();
  }

  @Test
  void aSendHasItsResultsWhenItReturns() {
    Instant start = driver.now();
    assertThat(inbox.send(new Order("ann", 5))).isCompleted();
    inbox.sendAndWait(new Order("ann", 3));

    assertThat(totals.in(job).get("ann")).contains(8L);
    assertThat(totals.in(job).get("bob")).isEmpty();
    assertThat(last.in(job).get("ann")).contains(new Order("ann", 3));
    assertThat(job.inspect("ann").toCompletableFuture().join())
        .extracting(StoredState.Row::step)
        .contains("totals");
    assertThat(driver.now()).isEqualTo(start);
    assertThat(driver.job()).isSameAs(job);
  }

  @Test
  void aRepeatedNumberHasNoEffectAndAGapIsRefused() {
    TestInput<Order> input = driver.input("orders", Order.class).send(new Order("ann", 1));
    inbox.sendAndWait(new Order("ann", 10), "till", 1);
    inbox.sendAndWait(new Order("ann", 10), "till", 1);
    assertThatThrownBy(() -> inbox.sendAndWait(new Order("ann", 7), "till", 3))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("till");
    input.send(new Order("ann", 100));
    inbox.sendAndWait(new Order("ann", 1000), "till", 2);

    assertThat(totals.in(job).get("ann")).contains(1111L);
  }

  @Test
  void badRecordsNamesAndCodecsAreRefused() {
    assertThatThrownBy(() -> inbox.sendAndWait(new Order(null, 1)))
        .hasMessageContaining("inbox 'orders' cannot be stored");
    assertThatThrownBy(() -> job.inbox("order", Codec.LONG))
        .hasMessageContaining("It has [orders]");
    assertThatThrownBy(() -> job.inbox("orders", Codec.LONG))
        .hasMessageContaining("Give the codec");
    assertThatThrownBy(() -> job.subscription("orders", Codec.LONG))
        .hasMessageContaining("It has [changes]");
  }

  @Test
  void pagesAddUpToTheScan() {
    IntStream.range(0, 7).forEach(i -> inbox.sendAndWait(new Order("c" + i, i)));
    List<KeyValue<String, Long>> paged = new ArrayList<>();
    String token = null;
    do {
      StatePage<String, Long> page = totals.in(job).scanPage(3, token).toCompletableFuture().join();
      assertThat(page.entries()).hasSizeLessThanOrEqualTo(3);
      paged.addAll(page.entries());
      token = page.next().orElse(null);
    } while (token != null);

    assertThat(paged).hasSize(7).isEqualTo(totals.in(job).scan().toList());
  }

  @Test
  void aWatchSeesSendsAndEditsThroughCrashes() {
    Instant start = driver.now();
    Seen<Optional<Long>> seen = new Seen<>(totals.in(job).watch("ann"), value -> {});
    inbox.sendAndWait(new Order("bob", 1));
    inbox.sendAndWait(new Order("ann", 5));
    totals.in(job).set("ann", 20L);
    inbox.sendAndWait(new Order("ann", 1));
    totals.in(job).delete("ann");

    assertThat(seen.items)
        .containsExactly(
            Optional.empty(),
            Optional.of(5L),
            Optional.of(20L),
            Optional.of(21L),
            Optional.empty());
    assertThat(driver.now()).isEqualTo(start);
    job.close();
    assertThat(seen.end).isCompleted();
  }

  @Test
  void whatIsNotAcknowledgedComesAgain() {
    inbox.sendAndWait(new Order("ann", 1));
    Seen<Received<KeyValue<String, Long>>> first =
        new Seen<>(totals.subscriptionIn(job), any -> {});
    inbox.sendAndWait(new Order("ann", 1));
    assertThat(first.items).extracting(item -> item.value().value()).containsExactly(1L, 2L);
    assertThat(new Seen<>(totals.subscriptionIn(job), any -> {}).end).isCompletedExceptionally();

    first.items.get(0).acknowledge();
    driver.advanceClock(SubscriptionOptions.defaults().redeliverAfter());
    assertThat(first.items).extracting(item -> item.value().value()).containsExactly(1L, 2L, 2L);

    first.subscription.cancel();
    Seen<Received<KeyValue<String, Long>>> second =
        new Seen<>(totals.subscriptionIn(job), Received::acknowledge);
    assertThat(second.items).extracting(Received::id).containsExactly(first.items.get(1).id());
    assertThat(second.end).isNotDone();
    job.drainAndWait();
    assertThat(second.end).isCompleted();
  }

  @Test
  void aSubscriberMayUseTheJob() {
    new Seen<>(
        totals.subscriptionIn(job),
        change -> {
          change.acknowledge();
          if (totals.in(job).get("ann").orElseThrow() < 3) {
            inbox.sendAndWait(new Order("ann", 1));
          }
        });
    inbox.sendAndWait(new Order("ann", 1));

    assertThat(totals.in(job).get("ann")).contains(3L);
  }

  @Test
  void theStatusCountsWhatWasRead() {
    inbox.sendAndWait(new Order("ann", 1));
    inbox.sendAndWait(new Order("ann", 1));

    assertThat(job.status().read()).isEqualTo(2);
    assertThat(job.status().restarts()).isZero();
    assertThat(job.status().lastFailure()).isEmpty();
  }

  @Test
  void aDrainedJobAnswersQueriesUntilItIsClosed() {
    inbox.sendAndWait(new Order("ann", 5));
    assertThat(job.catchUpAndWait()).isEqualTo(Job.Outcome.DRAINED);
    inbox.sendAndWait(new Order("ann", 1), "till", 1);

    assertThat(totals.in(job).get("ann")).contains(5L);
    assertThatThrownBy(() -> totals.in(job).set("ann", 1L)).hasMessageContaining("has stopped");
    assertThatThrownBy(driver::endInput).hasMessageContaining("drained");
    job.close();
    assertThatThrownBy(() -> totals.in(job).get("ann")).hasMessageContaining("closed");
    assertThatThrownBy(() -> inbox.sendAndWait(new Order("ann", 1))).hasMessageContaining("closed");
  }

  @Test
  void theEndOfInputFinishesIt() {
    inbox.sendAndWait(new Order("ann", 5));
    driver.endInput();

    assertThat(job.await()).isEqualTo(Job.Outcome.FINISHED);
    assertThat(totals.in(job).get("ann")).contains(5L);
  }

  @Test
  void aFailureReachesAllWhoUseTheJob() {
    Seen<?> watcher = new Seen<>(totals.in(job).watch("ann"), any -> {});
    Seen<?> subscriber = new Seen<>(totals.subscriptionIn(job), Received::acknowledge);
    inbox.sendAndWait(new Order("ann", Long.MAX_VALUE));
    assertThat(inbox.send(new Order("ann", 1))).isCompleted();

    assertThatThrownBy(job::await)
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("overflow");
    assertThatThrownBy(() -> totals.in(job).get("ann")).hasMessageContaining("overflow");
    assertThatThrownBy(() -> inbox.sendAndWait(new Order("bob", 1)))
        .hasMessageContaining("overflow");
    assertThatThrownBy(driver::endInput).hasMessageContaining("overflow");
    assertThat(job.status().lastFailure()).isPresent();
    assertThat(watcher.end).isCompletedExceptionally();
    assertThat(subscriber.end).isCompletedExceptionally();
  }

  @Test
  void manyThreadsMayUseItAtOnce() {
    Runnable sender =
        () -> {
          for (int sent = 1; sent <= 10; sent++) {
            inbox.sendAndWait(new Order("ann", 1));
            assertThat(totals.in(job).get("ann").orElseThrow()).isGreaterThanOrEqualTo(sent);
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(sender, task -> new Thread(task).start()))
        .limit(4)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(totals.in(job).get("ann")).contains(40L);
  }

  @Test
  void aPublisherMayFeedAnInbox() {
    CompletableFuture<Long> sent = new CompletableFuture<>();
    try (SubmissionPublisher<Order> publisher = new SubmissionPublisher<>()) {
      publisher.subscribe(inbox.subscriber(sent));
      IntStream.rangeClosed(1, 3).forEach(cents -> publisher.submit(new Order("ann", cents)));
    }

    assertThat(sent.join()).isEqualTo(3);
    assertThat(totals.in(job).get("ann")).contains(6L);
  }

  @Test
  void aDrainLeavesWindowsOpenAndWaitsForNoTable() {
    Pipeline waiting = Pipeline.named("waiting");
    Codec<Object> codec = Unchecked.cast(Codec.STRING);
    SourceStream<String> names =
        Unchecked.cast(waiting.source("names", new MemorySource("unopened", codec, 1)));
    SourceStream<Order> sales =
        waiting
            .inbox("sales", Order.class)
            .watermarks(Watermarks.ofMillis(Order::cents, Duration.ZERO));
    KeyedStream<String, Order> byCustomer = sales.keyBy(Order::customer);
    byCustomer
        .lookUp(
            "named",
            names.keyBy(name -> name, Codec.STRING).toTable("known"),
            String.class,
            (sale, name) -> name.orElse("nobody"))
        .subscription("found");
    DataStream<?> counts = byCustomer.window(Windows.tumbling(Duration.ofHours(1))).count("counts");
    counts.subscription("hours");

    try (PipelineDriver own = PipelineDriver.start(waiting)) {
      Instant start = own.now();
      sales.in(own.job()).sendAndWait(new Order("ann", 1));

      assertThat(own.job().drainAndWait()).isEqualTo(Job.Outcome.DRAINED);
      assertThat(own.output(counts).records()).isEmpty();
      assertThat(own.now()).isEqualTo(start);
    }
  }

  @Test
  void aStepCannotWaitForItsOwnJob() {
    Pipeline circular = Pipeline.named("circular");
    SourceStream<Order> in = circular.inbox("in", Order.class);
    AtomicReference<Inbox<Order>> back = new AtomicReference<>();
    in.map(
            "resend",
            Order.class,
            order -> {
              back.get().sendAndWait(order);
              return order;
            })
        .subscription("out");

    try (PipelineDriver own = PipelineDriver.start(circular)) {
      back.set(in.in(own.job()));
      assertThatThrownBy(() -> own.input(in).send(new Order("ann", 1)))
          .hasMessageContaining("A step has called its own job");
    }
  }

  @Test
  void whatNeedsAnEngineSaysSo() {
    assertThat(List.of(job.backUp(Path.of("backups")), job.upgrade(), job.rescale(2)))
        .allSatisfy(
            asked ->
                assertThatThrownBy(asked.toCompletableFuture()::join)
                    .hasCauseInstanceOf(ApusException.class)
                    .hasMessageContaining("runs in the testkit"));
  }

  private static final class Seen<T> implements Flow.Subscriber<T> {
    final List<T> items = new ArrayList<>();
    final CompletableFuture<Void> end = new CompletableFuture<>();
    private final Consumer<T> onItem;
    Flow.Subscription subscription;

    Seen(Flow.Publisher<T> publisher, Consumer<T> onItem) {
      this.onItem = onItem;
      publisher.subscribe(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
      given.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(T item) {
      items.add(item);
      onItem.accept(item);
    }

    @Override
    public void onError(Throwable failure) {
      end.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      end.complete(null);
    }
  }
}
