package dev.apus.internal.drivers.query;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.model.table.ValueEquality;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a watch of what a table's step stores into one of its row, which may change less often. */
public final class RowWatcher<V> implements Flow.Subscriber<Optional<Object>> {
  private final Flow.Subscriber<? super Optional<V>> subscriber;
  private final Function<Optional<Object>, Optional<V>> rowOf;
  private final ValueEquality<V> rows;
  private Flow.@Nullable Subscription subscription;
  private @Nullable V last;
  private boolean hasBegun;
  private boolean hasFailed;

  public RowWatcher(
      Flow.Subscriber<? super Optional<V>> subscriber,
      Function<Optional<Object>, Optional<V>> rowOf,
      Codec<V> codec) {
    this.subscriber = subscriber;
    this.rowOf = rowOf;
    rows = new ValueEquality<>(codec);
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription = given;
    subscriber.onSubscribe(given);
  }

  @Override
  public void onNext(Optional<Object> stored) {
    Optional<V> row;
    try {
      row = rowOf.apply(stored);
    } catch (RuntimeException e) {
      requireNonNull(subscription).cancel();
      onError(e);
      return;
    }
    if (hasBegun && rows.areSame(last, row.orElse(null))) {
      requireNonNull(subscription).request(1);
    } else if (!hasFailed) {
      hasBegun = true;
      last = row.orElse(null);
      subscriber.onNext(row);
    }
  }

  @Override
  public void onError(Throwable failure) {
    if (!hasFailed) {
      hasFailed = true;
      subscriber.onError(failure);
    }
  }

  @Override
  public void onComplete() {
    if (!hasFailed) {
      subscriber.onComplete();
    }
  }
}
