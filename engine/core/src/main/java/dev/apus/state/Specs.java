package dev.apus.state;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateDescriptor;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The implementations of the specs. */
final class Specs {
  private Specs() {}

  private interface Keyed<S, R> extends StateDescriptor.Spec, KeyedSpec<S, R> {
    @Override
    default String name() {
      return descriptor().name();
    }
  }

  private interface Operator<S> extends StateDescriptor.Spec, OperatorSpec<S> {
    @Override
    default String name() {
      return descriptor().name();
    }
  }

  record Value<T>(StateDescriptor descriptor) implements ValueSpec<T>, Keyed<ValueState<T>, T> {
    @Override
    public ValueSpec<T> expiring(TimeToLive timeToLive) {
      return new Value<>(descriptor.expiring(expiryOf(timeToLive)));
    }

    @Override
    public <O> ValueSpec<T> migrating(Codec<O> old, Function<O, T> migration) {
      return new Value<>(descriptor.migrating(old, migration));
    }
  }

  record KeyedList<T>(StateDescriptor descriptor)
      implements ListSpec<T>, Keyed<ListState<T>, List<T>> {
    @Override
    public ListSpec<T> expiring(TimeToLive timeToLive) {
      return new KeyedList<>(descriptor.expiring(expiryOf(timeToLive)));
    }

    @Override
    public <O> ListSpec<T> migrating(Codec<O> old, Function<O, T> migration) {
      return new KeyedList<>(descriptor.migrating(old, migration));
    }
  }

  record KeyedMap<K, V>(StateDescriptor descriptor)
      implements MapSpec<K, V>, Keyed<MapState<K, V>, Map<K, V>> {
    @Override
    public MapSpec<K, V> expiring(TimeToLive timeToLive) {
      return new KeyedMap<>(descriptor.expiring(expiryOf(timeToLive)));
    }

    @Override
    public <O> MapSpec<K, V> migrating(Codec<O> old, Function<O, V> migration) {
      return new KeyedMap<>(descriptor.migrating(old, migration));
    }
  }

  record Sorted<K, V>(StateDescriptor descriptor)
      implements SortedMapSpec<K, V>, Keyed<SortedMapState<K, V>, Map<K, V>> {
    @Override
    public SortedMapSpec<K, V> expiring(TimeToLive timeToLive) {
      return new Sorted<>(descriptor.expiring(expiryOf(timeToLive)));
    }

    @Override
    public <O> SortedMapSpec<K, V> migrating(Codec<O> old, Function<O, V> migration) {
      return new Sorted<>(descriptor.migrating(old, migration));
    }
  }

  record Reducing<T>(StateDescriptor descriptor)
      implements ReducingSpec<T>, Keyed<ReducingState<T>, T> {
    @Override
    public ReducingSpec<T> expiring(TimeToLive timeToLive) {
      return new Reducing<>(descriptor.expiring(expiryOf(timeToLive)));
    }

    @Override
    public <O> ReducingSpec<T> migrating(Codec<O> old, Function<O, T> migration) {
      return new Reducing<>(descriptor.migrating(old, migration));
    }
  }

  record Aggregating<I, A, R>(StateDescriptor descriptor)
      implements AggregatingSpec<I, A, R>, Keyed<AggregatingState<I, R>, R> {
    @Override
    public AggregatingSpec<I, A, R> expiring(TimeToLive timeToLive) {
      return new Aggregating<>(descriptor.expiring(expiryOf(timeToLive)));
    }

    @Override
    public <O> AggregatingSpec<I, A, R> migrating(Codec<O> old, Function<O, A> migration) {
      return new Aggregating<>(descriptor.migrating(old, migration));
    }
  }

  record OperatorList<T>(StateDescriptor descriptor)
      implements OperatorListSpec<T>, Operator<ListState<T>> {
    @Override
    public <O> OperatorListSpec<T> migrating(Codec<O> old, Function<O, T> migration) {
      return new OperatorList<>(descriptor.migrating(old, migration));
    }
  }

  record Broadcast<K, V>(StateDescriptor descriptor)
      implements BroadcastSpec<K, V>, Operator<MapState<K, V>> {
    @Override
    public <O> BroadcastSpec<K, V> migrating(Codec<O> old, Function<O, V> migration) {
      return new Broadcast<>(descriptor.migrating(old, migration));
    }
  }

  private static StateDescriptor.Expiry expiryOf(TimeToLive life) {
    return new StateDescriptor.Expiry(life.duration(), life.domain(), life.isRefreshedByReads());
  }
}
