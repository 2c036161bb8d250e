package dev.apus.support;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;

/** Subscribes to a watch, and keeps all that it gives. */
public final class Watching {
  private Watching() {}

  public static <T> List<T> of(Flow.Publisher<T> watch) {
    List<T> seen = new CopyOnWriteArrayList<>();
    watch.subscribe(
        new Flow.Subscriber<>() {
          @Override
          public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
          }

          @Override
          public void onNext(T value) {
            seen.add(value);
          }

          @Override
          public void onError(Throwable failure) {}

          @Override
          public void onComplete() {}
        });
    return seen;
  }
}
