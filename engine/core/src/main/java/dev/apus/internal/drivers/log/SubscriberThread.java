package dev.apus.internal.drivers.log;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Received;
import dev.apus.internal.drivers.concurrent.Daemons;
import dev.apus.internal.execution.failure.Exceptions;
import dev.apus.internal.protocol.log.Deliveries;
import dev.apus.internal.protocol.log.LogHandle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Drives the {@link Deliveries} of one subscriber, on a thread of its own. */
final class SubscriberThread<T> implements Flow.Subscription {
  private static final long LONGEST_WAIT_MILLIS = 1000;

  private record ReceivedRecord<T>(String id, T value, Runnable acknowledgement)
      implements Received<T> {
    @Override
    public void acknowledge() {
      acknowledgement.run();
    }
  }

  private final LogHandle log;
  private final Deliveries<T> deliveries;
  private final Flow.Subscriber<? super Received<T>> subscriber;
  private final CompletableFuture<?> jobEnd;
  private final Consumer<SubscriberThread<T>> onEnd;
  private final Semaphore news = new Semaphore(0);
  private volatile boolean isCancelled;
  private volatile boolean isClosed;
  private volatile @Nullable RuntimeException misuse;

  SubscriberThread(
      LogHandle log,
      Flow.Subscriber<? super Received<T>> subscriber,
      CompletableFuture<?> jobEnd,
      Consumer<SubscriberThread<T>> onEnd) {
    this.log = log;
    this.subscriber = requireNonNull(subscriber);
    this.jobEnd = jobEnd;
    this.onEnd = onEnd;
    deliveries = new Deliveries<>(log);
  }

  void start(String name) {
    Daemons.named(name).newThread(this::run).start();
  }

  void refuse(ApusException reason) {
    subscriber.onSubscribe(this);
    subscriber.onError(reason);
  }

  void wake() {
    news.release();
  }

  void close() {
    isClosed = true;
    wake();
  }

  @Override
  public void request(long count) {
    if (count <= 0) {
      misuse =
          new IllegalArgumentException(
              "A subscriber must request more than 0 records, not " + count);
    }
    if (count <= 0 || deliveries.request(count)) {
      wake();
    }
  }

  @Override
  public void cancel() {
    isCancelled = true;
    onEnd.accept(this);
    wake();
  }

  private void run() {
    Throwable failure = null;
    log.run(client -> client.countSubscribers(1));
    try {
      subscriber.onSubscribe(this);
      serve();
    } catch (InterruptedException | RuntimeException e) {
      // Closing takes the journal away from under a read.
      failure = isClosed && !jobEnd.isCompletedExceptionally() ? null : Exceptions.causeOf(e);
    } finally {
      log.run(client -> client.countSubscribers(-1));
      onEnd.accept(this);
    }
    if (isCancelled) {
      return;
    }
    if (failure == null) {
      subscriber.onComplete();
    } else {
      subscriber.onError(failure);
    }
  }

  /** Returns when the job is closed, or has ended and all its records are acknowledged. */
  private void serve() throws InterruptedException {
    while (isWanted()) {
      boolean hadEnded = jobEnd.isDone();
      Deliveries.NumberedRecord<T> next = deliveries.poll(now());
      if (next != null) {
        subscriber.onNext(
            new ReceivedRecord<>(
                next.record().id(), next.record().value(), () -> acknowledge(next.index())));
        continue;
      }
      if (hadEnded && !deliveries.awaitsServer()) {
        // This throws the job's failure, if it had one.
        jobEnd.join();
        if (deliveries.isAllAcknowledged()) {
          return;
        }
      }
      long wait = Math.min(deliveries.nextDueAt(), now() + LONGEST_WAIT_MILLIS) - now();
      if (news.tryAcquire(wait, TimeUnit.MILLISECONDS)) {
        news.drainPermits();
      }
    }
  }

  private void acknowledge(long index) {
    if (deliveries.acknowledge(index) || jobEnd.isDone()) {
      wake();
    }
  }

  private boolean isWanted() {
    RuntimeException wrong = misuse;
    if (wrong != null) {
      throw wrong;
    }
    return !isCancelled && !isClosed;
  }

  private static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
