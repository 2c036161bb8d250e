package dev.apus.state;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import java.util.function.BinaryOperator;

/** Declares state. A declaration is a constant; its name is the state's durable identity. */
public final class States {
  private States() {}

  /** One value for each key. */
  public static <T> ValueSpec<T> value(String name, Codec<T> codec) {
    return new Specs.Value<>(StateDescriptor.of(name, StateKind.VALUE, codec));
  }

  /** A list for each key. */
  public static <T> ListSpec<T> list(String name, Codec<T> codec) {
    return new Specs.KeyedList<>(StateDescriptor.of(name, StateKind.LIST, codec));
  }

  /** A map for each key. */
  public static <K, V> MapSpec<K, V> map(String name, Codec<K> keys, Codec<V> values) {
    return new Specs.KeyedMap<>(StateDescriptor.of(name, StateKind.MAP, values).withKeys(keys));
  }

  /** For each key, the fold of all that was added. The function takes the fold first. */
  public static <T> ReducingSpec<T> reducing(
      String name, Codec<T> codec, BinaryOperator<T> reduce) {
    return new Specs.Reducing<>(
        StateDescriptor.of(name, StateKind.REDUCING, codec).withFunction(reduce));
  }

  /** For each key, an accumulator, which is all that is stored. */
  public static <I, A, R> AggregatingSpec<I, A, R> aggregating(
      String name, Codec<A> accumulator, Aggregator<I, A, R> aggregator) {
    return new Specs.Aggregating<>(
        StateDescriptor.of(name, StateKind.AGGREGATING, accumulator).withFunction(aggregator));
  }

  /**
   * A list for each subtask. At a new parallelism the lists are joined and cut into even pieces.
   */
  public static <T> OperatorListSpec<T> operatorList(String name, Codec<T> codec) {
    return new Specs.OperatorList<>(StateDescriptor.of(name, StateKind.OPERATOR_LIST, codec));
  }

  /**
   * A list for each subtask. Whenever the job starts, every subtask gets every element, and should
   * keep only its own.
   */
  public static <T> OperatorListSpec<T> unionList(String name, Codec<T> codec) {
    return new Specs.OperatorList<>(StateDescriptor.of(name, StateKind.UNION_LIST, codec));
  }

  /**
   * A map that is the same in every subtask. Only the handler of a broadcast input may write it.
   */
  public static <K, V> BroadcastSpec<K, V> broadcast(String name, Codec<K> keys, Codec<V> values) {
    return new Specs.Broadcast<>(
        StateDescriptor.of(name, StateKind.BROADCAST, values).withKeys(keys));
  }
}
