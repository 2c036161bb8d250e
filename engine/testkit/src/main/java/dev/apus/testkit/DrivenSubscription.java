package dev.apus.testkit;

import dev.apus.Received;
import dev.apus.internal.protocol.log.Deliveries;
import dev.apus.internal.protocol.log.LogHandle;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drives the {@link Deliveries} of one subscriber by the driver's clock. It signals between turns,
 * on whichever thread brought the news.
 */
final class DrivenSubscription<T> implements Flow.Subscription {
  private final TestRun run;
  private final LogHandle log;
  private final Deliveries<T> deliveries;
  private final Flow.Subscriber<? super Received<T>> subscriber;
  private final Consumer<DrivenSubscription<T>> onEnd;
  private final AtomicInteger signals = new AtomicInteger();
  private volatile @Nullable RuntimeException failure;
  private volatile boolean isOver;
  private boolean isSubscribed;
  private boolean isCounted;

  DrivenSubscription(
      TestRun run,
      LogHandle log,
      Flow.Subscriber<? super Received<T>> subscriber,
      Consumer<DrivenSubscription<T>> onEnd) {
    this.run = run;
    this.log = log;
    this.subscriber = subscriber;
    this.onEnd = onEnd;
    deliveries = new Deliveries<>(log);
  }

  @Override
  public void request(long count) {
    if (count <= 0) {
      fail(
          new IllegalArgumentException(
              "A subscriber must request more than 0 records, not " + count));
    } else {
      run.turns.run(() -> deliveries.request(count));
      wake();
    }
  }

  @Override
  public void cancel() {
    run.turns.run(
        () -> {
          isOver = true;
          count(false);
          onEnd.accept(this);
        });
  }

  void fail(RuntimeException cause) {
    failure = cause;
    wake();
  }

  void wake() {
    run.turns.execute(
        () -> {
          if (signals.getAndIncrement() == 0) {
            for (int taken = 1; taken > 0; taken = signals.addAndGet(-taken)) {
              serve();
            }
          }
        });
  }

  private void serve() {
    try {
      if (!isSubscribed) {
        isSubscribed = true;
        subscriber.onSubscribe(this);
      }
      for (Optional<Received<T>> next = run.turns.get(this::next);
          next.isPresent();
          next = run.turns.get(this::next)) {
        subscriber.onNext(next.get());
      }
      if (run.turns.get(this::isComplete)) {
        cancel();
        subscriber.onComplete();
      }
    } catch (RuntimeException e) {
      if (!isOver) {
        cancel();
        subscriber.onError(e);
      }
    }
  }

  private Optional<Received<T>> next() {
    RuntimeException cause = failure;
    if (cause != null) {
      throw cause;
    }
    if (isOver || run.isClosed()) {
      return Optional.empty();
    }
    count(true);
    return Optional.ofNullable(deliveries.poll(run.simulation.now())).map(Delivered::new);
  }

  /** Throws the job's failure, if it had one. */
  private boolean isComplete() {
    if (run.failure().isPresent()) {
      throw run.failure().get();
    }
    return !isOver
        && (run.isClosed() || (run.outcome().isPresent() && deliveries.isAllAcknowledged()));
  }

  /** Tells the log's server whether there is a subscriber. */
  private void count(boolean counts) {
    if (counts != isCounted && !run.isClosed()) {
      isCounted = counts;
      log.run(client -> client.countSubscribers(counts ? 1 : -1));
      run.despiteFailure(run::settle);
    }
  }

  private final class Delivered implements Received<T> {
    private final Deliveries.NumberedRecord<T> delivery;

    Delivered(Deliveries.NumberedRecord<T> delivery) {
      this.delivery = delivery;
    }

    @Override
    public String id() {
      return delivery.record().id();
    }

    @Override
    public T value() {
      return delivery.record().value();
    }

    @Override
    public void acknowledge() {
      run.turns.run(() -> deliveries.acknowledge(delivery.index()));
      wake();
    }
  }
}
