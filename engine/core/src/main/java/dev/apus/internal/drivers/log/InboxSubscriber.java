package dev.apus.internal.drivers.log;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Sends what a publisher gives it, and asks for more as that is journaled. */
final class InboxSubscriber<T> implements Flow.Subscriber<T> {
  private static final int WINDOW = 1024;
  private static final int WINDOW_BYTES = 8 << 20;

  private final LogInbox<T> inbox;
  private final CompletableFuture<Long> sent;
  private Flow.@Nullable Subscription subscription;
  private long requested = 1;
  private int largestBytes = 1;
  private long taken;
  private long journaled;
  private boolean ended;

  InboxSubscriber(LogInbox<T> inbox, CompletableFuture<Long> sent) {
    this.inbox = inbox;
    this.sent = sent;
  }

  @Override
  public synchronized void onSubscribe(Flow.Subscription offered) {
    if (subscription != null) {
      offered.cancel();
      return;
    }
    subscription = offered;
    offered.request(1);
  }

  @Override
  public void onNext(T record) {
    synchronized (this) {
      taken++;
    }
    inbox.append(record, null, 0, this::noteSize).whenComplete((done, failure) -> settle(failure));
  }

  @Override
  public void onError(Throwable failure) {
    sent.completeExceptionally(failure);
  }

  @Override
  public synchronized void onComplete() {
    ended = true;
    completeIfDone();
  }

  private synchronized void settle(@Nullable Throwable failure) {
    if (failure != null) {
      requireNonNull(subscription).cancel();
      sent.completeExceptionally(failure);
      return;
    }
    journaled++;
    long more = journaled + Math.max(1, Math.min(WINDOW, WINDOW_BYTES / largestBytes)) - requested;
    if (more > 0 && !ended && !sent.isDone()) {
      requested += more;
      requireNonNull(subscription).request(more);
    }
    completeIfDone();
  }

  private synchronized void noteSize(int bytes) {
    largestBytes = Math.max(largestBytes, bytes);
  }

  private void completeIfDone() {
    if (ended && journaled == taken) {
      sent.complete(journaled);
    }
  }
}
