package dev.apus.support;

import static org.awaitility.Awaitility.await;

import dev.apus.Received;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.function.Predicate;

/** A subscriber that keeps what it is given. */
public final class Collector<T> implements Flow.Subscriber<Received<T>> {
  public final List<Received<T>> received = new CopyOnWriteArrayList<>();
  public final CompletableFuture<Void> ended = new CompletableFuture<>();
  public final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
  private final long demand;
  private final Predicate<T> acknowledges;

  private Collector(long demand, Predicate<T> acknowledges) {
    this.demand = demand;
    this.acknowledges = acknowledges;
  }

  public static <T> Collector<T> on(
      Flow.Publisher<Received<T>> publisher, long demand, Predicate<T> acknowledges) {
    Collector<T> collector = new Collector<>(demand, acknowledges);
    publisher.subscribe(collector);
    return collector;
  }

  public List<T> awaitValues(int count) {
    await().atMost(Duration.ofSeconds(60)).until(() -> received.size() >= count);
    return received.stream().map(Received::value).toList();
  }

  @Override
  public void onSubscribe(Flow.Subscription offered) {
    subscription.complete(offered);
    offered.request(demand);
  }

  @Override
  public void onNext(Received<T> result) {
    if (acknowledges.test(result.value())) {
      result.acknowledge();
    }
    received.add(result);
  }

  @Override
  public void onError(Throwable failure) {
    ended.completeExceptionally(failure);
  }

  @Override
  public void onComplete() {
    ended.complete(null);
  }
}
