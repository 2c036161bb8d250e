package dev.apus.internal.log;

import static java.util.Objects.requireNonNull;

import dev.apus.Inbox;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Sends what a publisher gives it, and asks for more as that is journaled. */
final class InboxSubscriber<T> implements Flow.Subscriber<T> {
  private static final int WINDOW = 1024;

  private final Inbox<T> inbox;
  private final CompletableFuture<Long> sent;
  private Flow.@Nullable Subscription subscription;
  private long taken;
  private long journaled;
  private boolean ended;

  InboxSubscriber(Inbox<T> inbox, CompletableFuture<Long> sent) {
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
    offered.request(WINDOW);
  }

  @Override
  public void onNext(T record) {
    synchronized (this) {
      taken++;
    }
    inbox.send(record).whenComplete((done, failure) -> settle(failure));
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
    if (!ended && !sent.isDone()) {
      requireNonNull(subscription).request(1);
    }
    completeIfDone();
  }

  private void completeIfDone() {
    if (ended && journaled == taken) {
      sent.complete(journaled);
    }
  }
}
