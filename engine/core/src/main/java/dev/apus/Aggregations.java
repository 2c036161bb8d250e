package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.state.AggregatingState;
import dev.apus.state.Aggregator;
import dev.apus.state.KeyedSpec;
import dev.apus.state.States;
import java.util.Comparator;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * Builds the running aggregations of a {@link KeyedStream}. Each names its state after its
 * operation, so that a step changed from one to another is refused instead of continuing its fold.
 */
final class Aggregations<K, T> {
  private final KeyedStream<K, T> stream;
  private final String step;

  Aggregations(KeyedStream<K, T> stream, String step) {
    this.stream = stream;
    this.step = step;
  }

  /** Folds one value of each record, and emits it with its key. */
  <V> StepStream<KeyValue<K, V>> ofValues(
      String state, Codec<V> codec, Function<T, V> value, BinaryOperator<V> fold) {
    return running(
        States.reducing(state, codec, fold),
        value,
        KeyValue.codec(stream.keys, codec),
        Aggregations::withKey);
  }

  /** Folds whole records. */
  StepStream<T> ofRecords(String state, BinaryOperator<T> fold) {
    Codec<T> codec = stream.routed.codec;
    return running(
        States.reducing(state, codec, fold), record -> record, codec, (context, result) -> result);
  }

  /** Keeps the record that comes first in an order, and of a tie the one that arrived first. */
  StepStream<T> firstIn(String state, Comparator<T> order) {
    return ofRecords(state, (kept, next) -> order.compare(next, kept) < 0 ? next : kept);
  }

  <A, R> StepStream<KeyValue<K, R>> through(
      Codec<A> accumulator, Codec<R> result, Aggregator<? super T, A, R> aggregator) {
    Aggregator<T, A, R> ofRecords =
        Aggregator.of(aggregator::create, aggregator::add, aggregator::result);
    return running(
        States.aggregating("aggregate", accumulator, ofRecords),
        record -> record,
        KeyValue.codec(stream.keys, result),
        Aggregations::withKey);
  }

  static long addExactly(long sum, long value) {
    try {
      return Math.addExact(sum, value);
    } catch (ArithmeticException overflow) {
      throw new ApusException(
          "Adding %s to the sum %s overflows a long. Use sumDouble, or aggregate into a BigInteger."
              .formatted(value, sum),
          overflow);
    }
  }

  private <I, R, O> StepStream<O> running(
      KeyedSpec<? extends AggregatingState<I, R>, R> spec,
      Function<T, I> input,
      Codec<O> codec,
      BiFunction<KeyedContext<K>, R, O> output) {
    return stream.swift(
        step,
        codec,
        (context, out) -> {
          AggregatingState<I, R> state = context.register(spec);
          return record -> out.emit(output.apply(context, state.add(input.apply(record))));
        });
  }

  private static <K, V> KeyValue<K, V> withKey(KeyedContext<K> context, V value) {
    return new KeyValue<>(context.key(), value);
  }
}
