package dev.apus.state;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.SortedKeys;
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

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <T> ValueSpec<T> value(String name, Class<T> type) {
    return value(name, Codec.of(type));
  }

  /** A list for each key. */
  public static <T> ListSpec<T> list(String name, Codec<T> codec) {
    return new Specs.KeyedList<>(StateDescriptor.of(name, StateKind.LIST, codec));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <T> ListSpec<T> list(String name, Class<T> type) {
    return list(name, Codec.of(type));
  }

  /** A map for each key. */
  public static <K, V> MapSpec<K, V> map(String name, Codec<K> keys, Codec<V> values) {
    return new Specs.KeyedMap<>(StateDescriptor.of(name, StateKind.MAP, values).withKeys(keys));
  }

  /** The same, with classes for {@linkplain Codec#of(Class) their codecs}. */
  public static <K, V> MapSpec<K, V> map(String name, Class<K> keys, Class<V> values) {
    return map(name, Codec.of(keys), Codec.of(values));
  }

  /** A map for each key, in the natural order of its own keys, which are numbers, times or text. */
  public static <K extends Comparable<? super K>, V> SortedMapSpec<K, V> sortedMap(
      String name, Class<K> keys, Codec<V> values) {
    return new Specs.Sorted<>(
        StateDescriptor.of(name, StateKind.MAP, values)
            .withKeys(SortedKeys.of(name, Codec.of(keys))));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <K extends Comparable<? super K>, V> SortedMapSpec<K, V> sortedMap(
      String name, Class<K> keys, Class<V> values) {
    return sortedMap(name, keys, Codec.of(values));
  }

  /** For each key, the fold of all that was added. The function takes the fold first. */
  public static <T> ReducingSpec<T> reducing(
      String name, Codec<T> codec, BinaryOperator<T> reduce) {
    return new Specs.Reducing<>(
        StateDescriptor.of(name, StateKind.REDUCING, codec).withFunction(reduce));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <T> ReducingSpec<T> reducing(String name, Class<T> type, BinaryOperator<T> reduce) {
    return reducing(name, Codec.of(type), reduce);
  }

  /** For each key, an accumulator, which is all that is stored. */
  public static <I, A, R> AggregatingSpec<I, A, R> aggregating(
      String name, Codec<A> accumulator, Aggregator<I, A, R> aggregator) {
    return new Specs.Aggregating<>(
        StateDescriptor.of(name, StateKind.AGGREGATING, accumulator).withFunction(aggregator));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <I, A, R> AggregatingSpec<I, A, R> aggregating(
      String name, Class<A> accumulator, Aggregator<I, A, R> aggregator) {
    return aggregating(name, Codec.of(accumulator), aggregator);
  }

  /**
   * A list for each subtask. At a new parallelism the lists are joined and cut into even pieces.
   */
  public static <T> OperatorListSpec<T> operatorList(String name, Codec<T> codec) {
    return new Specs.OperatorList<>(StateDescriptor.of(name, StateKind.OPERATOR_LIST, codec));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <T> OperatorListSpec<T> operatorList(String name, Class<T> type) {
    return operatorList(name, Codec.of(type));
  }

  /**
   * A list for each subtask. Whenever the job starts, every subtask gets every element, and should
   * keep only its own.
   */
  public static <T> OperatorListSpec<T> unionList(String name, Codec<T> codec) {
    return new Specs.OperatorList<>(StateDescriptor.of(name, StateKind.UNION_LIST, codec));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <T> OperatorListSpec<T> unionList(String name, Class<T> type) {
    return unionList(name, Codec.of(type));
  }

  /**
   * A map that is the same in every subtask. Only the handler of a broadcast input may write it.
   */
  public static <K, V> BroadcastSpec<K, V> broadcast(String name, Codec<K> keys, Codec<V> values) {
    return new Specs.Broadcast<>(
        StateDescriptor.of(name, StateKind.BROADCAST, values).withKeys(keys));
  }

  /** The same, with classes for {@linkplain Codec#of(Class) their codecs}. */
  public static <K, V> BroadcastSpec<K, V> broadcast(String name, Class<K> keys, Class<V> values) {
    return broadcast(name, Codec.of(keys), Codec.of(values));
  }
}
