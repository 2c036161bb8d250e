package dev.apus.internal.drivers.query;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.protocol.subtask.StateQuery;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One subscription to a key. It asks for the next change only when the subscriber wants a value, so
 * nothing queues. Any thread may signal it, and one at a time, off the actors, then acts on that.
 */
final class KeyWatch<R> implements Flow.Subscription {
  private static final Logger LOG = LoggerFactory.getLogger(KeyWatch.class);

  /** Asks a {@link StateQuery.OfChange}. */
  interface Polls {
    CompletableFuture<StateQuery.Page> after(StateQuery.@Nullable Version seen);
  }

  private final Polls polls;
  private final Flow.Subscriber<? super Optional<R>> subscriber;
  private final Executor callbacks;
  private final Consumer<KeyWatch<?>> onEnd;
  private final AtomicLong demand = new AtomicLong();
  private final AtomicInteger signals = new AtomicInteger();

  /** Set once: to the key's last state if that can be read, or to the watch's failure. */
  private final AtomicReference<@Nullable CompletableFuture<Optional<StateQuery.Page>>> ending =
      new AtomicReference<>();

  private volatile boolean over;
  private boolean subscribed;
  private @Nullable CompletableFuture<StateQuery.Page> poll;
  private StateQuery.@Nullable Version seen;

  KeyWatch(
      Polls polls,
      Flow.Subscriber<? super Optional<R>> subscriber,
      Executor callbacks,
      Consumer<KeyWatch<?>> onEnd) {
    this.polls = polls;
    this.subscriber = subscriber;
    this.callbacks = callbacks;
    this.onEnd = onEnd;
  }

  @Override
  public void request(long count) {
    if (count < 1) {
      fail(new IllegalArgumentException(count + " values were requested. Request 1 or more."));
    } else {
      demand.accumulateAndGet(count, (old, more) -> old + more < 0 ? Long.MAX_VALUE : old + more);
      signal();
    }
  }

  @Override
  public void cancel() {
    over = true;
    onEnd.accept(this);
    signal();
  }

  /**
   * Completes the subscription after the key's present state, if the subscriber wants a value and
   * lacks that one. The result says when the job is no longer needed for this.
   */
  CompletableFuture<?> complete() {
    CompletableFuture<Optional<StateQuery.Page>> last =
        polls.after(null).handle((page, failure) -> Optional.ofNullable(page));
    ending.compareAndSet(null, last);
    return last.thenRun(this::signal);
  }

  void fail(Throwable cause) {
    ending.compareAndSet(null, CompletableFuture.failedFuture(cause));
    signal();
  }

  void signal() {
    if (signals.getAndIncrement() == 0) {
      try {
        callbacks.execute(this::drain);
      } catch (RejectedExecutionException engineIsClosed) {
        drain();
      }
    }
  }

  private void drain() {
    for (int taken = signals.get(); taken > 0; taken = signals.addAndGet(-taken)) {
      try {
        advance();
      } catch (RuntimeException | Error e) {
        LOG.warn("A watch is cancelled, since its subscriber threw an exception", e);
        cancel();
      }
    }
  }

  private void advance() {
    if (!subscribed) {
      subscribed = true;
      subscriber.onSubscribe(this);
    }
    CompletableFuture<Optional<StateQuery.Page>> end = ending.get();
    if (over) {
      if (poll != null) {
        poll.cancel(false);
      }
    } else if (end == null) {
      follow();
    } else if (end.isDone()) {
      finish(end);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback only signals.
  private void follow() {
    CompletableFuture<StateQuery.Page> last = poll;
    if (last != null && last.isDone()) {
      poll = null;
      Optional<Throwable> failure = failureOf(last);
      if (failure.isPresent()) {
        fail(failure.get());
        return;
      }
      deliver(last.join());
    }
    if (poll == null && demand.get() > 0 && !over) {
      poll = polls.after(seen);
      poll.whenComplete((page, failure) -> signal());
    }
  }

  private void finish(CompletableFuture<Optional<StateQuery.Page>> end) {
    Optional<Throwable> failure = failureOf(end);
    if (failure.isEmpty() && demand.get() > 0) {
      end.join()
          .filter(page -> !requireNonNull(page.version()).isOfSameState(seen))
          .ifPresent(this::deliver);
    }
    if (!over) {
      cancel();
      failure.ifPresentOrElse(subscriber::onError, subscriber::onComplete);
    }
  }

  private void deliver(StateQuery.Page page) {
    seen = page.version();
    demand.decrementAndGet();
    subscriber.onNext(page.<R>only());
  }

  private static Optional<Throwable> failureOf(CompletableFuture<?> done) {
    try {
      done.join();
      return Optional.empty();
    } catch (CompletionException e) {
      return Optional.of(requireNonNull(e.getCause()));
    }
  }
}
