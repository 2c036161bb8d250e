package dev.apus.internal.state;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.state.AggregatingSpec;
import dev.apus.state.AggregatingState;
import dev.apus.state.Aggregator;
import dev.apus.state.BroadcastSpec;
import dev.apus.state.KeyedSpec;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.MapSpec;
import dev.apus.state.MapState;
import dev.apus.state.OperatorListSpec;
import dev.apus.state.OperatorSpec;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** The implementations of the public specs: each is a declaration and a way to make its handle. */
public final class Specs {
  private Specs() {}

  /** A spec that can be registered. */
  public interface Bindable<S> {
    Declaration declaration();

    S bind(StateAccess access, Slot slot);

    default String name() {
      return declaration().name();
    }
  }

  /** A spec that can be queried. */
  public interface Queryable<S, R> extends Bindable<S> {
    Optional<R> read(S handle);

    /** What {@link #read} would have given where {@link StoredView} gave this. */
    default R fromStored(Object stored) {
      return Erased.cast(stored);
    }
  }

  public static <S> Bindable<S> of(OperatorSpec<S> spec) {
    return Erased.cast(own(spec));
  }

  public static <S, R> Queryable<S, R> of(KeyedSpec<S, R> spec) {
    return Erased.cast(own(spec));
  }

  private static Object own(Object spec) {
    if (spec instanceof Bindable<?>) {
      return spec;
    }
    throw new ApusException(
        spec.getClass().getName() + " is not a state that Apus knows. Declare state with States.");
  }

  /** Gives the records below the name that two of their interfaces ask for. */
  private interface Keyed<S, R> extends Queryable<S, R>, KeyedSpec<S, R> {
    @Override
    default String name() {
      return declaration().name();
    }
  }

  private interface Operator<S> extends Bindable<S>, OperatorSpec<S> {
    @Override
    default String name() {
      return declaration().name();
    }
  }

  /** See {@link ValueSpec}. */
  public record Value<T>(Declaration declaration) implements ValueSpec<T>, Keyed<ValueState<T>, T> {
    @Override
    public ValueSpec<T> expiring(TimeToLive timeToLive) {
      return new Value<>(declaration.expiring(timeToLive));
    }

    @Override
    public <O> ValueSpec<T> migrating(Codec<O> old, Function<O, T> migration) {
      return new Value<>(declaration.migrating(old, migration));
    }

    @Override
    public ValueState<T> bind(StateAccess access, Slot slot) {
      return ValueHandle.of(access, slot);
    }

    @Override
    public Optional<T> read(ValueState<T> handle) {
      return handle.get();
    }
  }

  /** See {@link ListSpec}. */
  public record Elements<T>(Declaration declaration)
      implements ListSpec<T>, Keyed<ListState<T>, List<T>> {
    @Override
    public ListSpec<T> expiring(TimeToLive timeToLive) {
      return new Elements<>(declaration.expiring(timeToLive));
    }

    @Override
    public <O> ListSpec<T> migrating(Codec<O> old, Function<O, T> migration) {
      return new Elements<>(declaration.migrating(old, migration));
    }

    @Override
    public ListState<T> bind(StateAccess access, Slot slot) {
      return new ListHandle<>(access, slot);
    }

    @Override
    public Optional<List<T>> read(ListState<T> handle) {
      return Optional.of(handle.get()).filter(list -> !list.isEmpty());
    }
  }

  /** See {@link MapSpec}. */
  public record Entries<K, V>(Declaration declaration, Codec<K> keys)
      implements MapSpec<K, V>, Keyed<MapState<K, V>, Map<K, V>> {
    @Override
    public MapSpec<K, V> expiring(TimeToLive timeToLive) {
      return new Entries<>(declaration.expiring(timeToLive), keys);
    }

    @Override
    public <O> MapSpec<K, V> migrating(Codec<O> old, Function<O, V> migration) {
      return new Entries<>(declaration.migrating(old, migration), keys);
    }

    @Override
    public MapState<K, V> bind(StateAccess access, Slot slot) {
      return new MapHandle<>(access, slot, keys);
    }

    @Override
    public Optional<Map<K, V>> read(MapState<K, V> handle) {
      Map<K, V> copy = new LinkedHashMap<>();
      handle.entries().forEach(entry -> copy.put(entry.getKey(), entry.getValue()));
      return copy.isEmpty() ? Optional.empty() : Optional.of(copy);
    }
  }

  /** See {@link ReducingSpec}. */
  public record Reducing<T>(Declaration declaration, BinaryOperator<T> reduce)
      implements ReducingSpec<T>, Keyed<ReducingState<T>, T> {
    @Override
    public ReducingSpec<T> expiring(TimeToLive timeToLive) {
      return new Reducing<>(declaration.expiring(timeToLive), reduce);
    }

    @Override
    public <O> ReducingSpec<T> migrating(Codec<O> old, Function<O, T> migration) {
      return new Reducing<>(declaration.migrating(old, migration), reduce);
    }

    @Override
    public ReducingState<T> bind(StateAccess access, Slot slot) {
      return new ReducingHandle<>(ValueHandle.of(access, slot), reduce);
    }

    @Override
    public Optional<T> read(ReducingState<T> handle) {
      return handle.get();
    }
  }

  /** See {@link AggregatingSpec}. */
  public record Aggregating<I, A, R>(Declaration declaration, Aggregator<I, A, R> aggregator)
      implements AggregatingSpec<I, A, R>, Keyed<AggregatingState<I, R>, R> {
    @Override
    public AggregatingSpec<I, A, R> expiring(TimeToLive timeToLive) {
      return new Aggregating<>(declaration.expiring(timeToLive), aggregator);
    }

    @Override
    public <O> AggregatingSpec<I, A, R> migrating(Codec<O> old, Function<O, A> migration) {
      return new Aggregating<>(declaration.migrating(old, migration), aggregator);
    }

    @Override
    public AggregatingState<I, R> bind(StateAccess access, Slot slot) {
      return new AggregatingHandle<>(ValueHandle.of(access, slot), aggregator);
    }

    @Override
    public Optional<R> read(AggregatingState<I, R> handle) {
      return handle.get();
    }

    @Override
    public R fromStored(Object stored) {
      return aggregator.result(Erased.<A>cast(stored));
    }
  }

  /** See {@link OperatorListSpec}. */
  public record OperatorList<T>(Declaration declaration)
      implements OperatorListSpec<T>, Operator<ListState<T>> {
    @Override
    public <O> OperatorListSpec<T> migrating(Codec<O> old, Function<O, T> migration) {
      return new OperatorList<>(declaration.migrating(old, migration));
    }

    @Override
    public ListState<T> bind(StateAccess access, Slot slot) {
      return new ListHandle<>(access, slot);
    }
  }

  /** See {@link BroadcastSpec}. */
  public record Broadcast<K, V>(Declaration declaration, Codec<K> keys)
      implements BroadcastSpec<K, V>, Operator<MapState<K, V>> {
    @Override
    public <O> BroadcastSpec<K, V> migrating(Codec<O> old, Function<O, V> migration) {
      return new Broadcast<>(declaration.migrating(old, migration), keys);
    }

    @Override
    public MapState<K, V> bind(StateAccess access, Slot slot) {
      return new MapHandle<>(access, slot, keys);
    }
  }
}
