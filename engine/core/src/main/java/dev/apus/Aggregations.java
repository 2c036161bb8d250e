package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.state.AggregatingState;
import dev.apus.state.Aggregator;
import dev.apus.state.KeyedSpec;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes the step of one running aggregation. */
final class Aggregations<K, T> {
  private final KeyedStream<K, T> stream;
  private final String step;

  Aggregations(KeyedStream<K, T> stream, String step) {
    this.stream = stream;
    this.step = step;
  }

  <V> ValueStream<K, V> ofValues(
      String state, Codec<V> codec, Function<T, V> value, BinaryOperator<V> fold) {
    return withKeys(States.reducing(state, codec, fold), value, codec);
  }

  StepStream<T> ofRecords(String state, BinaryOperator<T> fold) {
    ReducingSpec<T> spec = States.reducing(state, stream.routed.codec, fold);
    declareHandle(spec, stream.routed.codec);
    return stream.swift(
        step,
        stream.routed.codec,
        (context, out) -> {
          ReducingState<T> folded = context.register(spec);
          return record -> out.emit(folded.add(record));
        });
  }

  StepStream<T> firstIn(String state, Comparator<T> order) {
    return ofRecords(state, (kept, next) -> order.compare(next, kept) < 0 ? next : kept);
  }

  <A, R> ValueStream<K, R> through(
      Codec<A> accumulator, Codec<R> result, Aggregator<? super T, A, R> aggregator) {
    Aggregator<T, A, R> ofRecords =
        Aggregator.of(aggregator::create, aggregator::add, aggregator::result);
    return withKeys(
        States.aggregating("aggregate", accumulator, ofRecords), record -> record, result);
  }

  <V> ValueStream<K, V> folding(
      ValueSpec<V> spec, V initial, BiFunction<V, ? super T, V> function) {
    Codec<V> codec = Unchecked.cast(Codecs.unframed(StateDescriptor.ofSpec(spec).codec()));
    return values(
        spec,
        codec,
        (context, out) -> {
          ValueState<V> state = context.register(spec);
          boolean isShared = codec.isImmutable();
          return record -> {
            V before =
                isShared ? state.orElse(initial) : state.get().orElseGet(() -> codec.copy(initial));
            V after = function.apply(before, record);
            state.set(after);
            out.emit(new KeyValue<>(context.key(), after));
          };
        });
  }

  /** The codec of a fold, from its first value. */
  static <V> Codec<V> codecOf(V initial) {
    Class<?> type =
        initial instanceof Enum<?> constant ? constant.getDeclaringClass() : initial.getClass();
    if ((type.isRecord() && Stream.of(type.getInterfaces()).anyMatch(Class::isSealed))
        || type.getTypeParameters().length > 0) {
      throw new ApusException(
          "A fold that begins with %s may go on with other types, so no codec follows from it. Give the fold its codec, or a state that has it."
              .formatted(initial));
    }
    return Unchecked.cast(Codec.of(type));
  }

  private <I, V> ValueStream<K, V> withKeys(
      KeyedSpec<? extends AggregatingState<I, V>, V> spec, Function<T, I> input, Codec<V> codec) {
    return values(
        spec,
        codec,
        (context, out) -> {
          AggregatingState<I, V> state = context.register(spec);
          return record -> out.emit(new KeyValue<>(context.key(), state.add(input.apply(record))));
        });
  }

  private <V> ValueStream<K, V> values(
      KeyedSpec<?, V> spec,
      Codec<V> codec,
      Processor<KeyedContext<K>, T, KeyValue<K, V>> processor) {
    return new ValueStream<>(
        stream.swift(step, KeyValue.codec(stream.keys, codec), processor),
        declareHandle(spec, codec));
  }

  private <V> KeyedState<K, V> declareHandle(KeyedSpec<?, V> spec, Codec<V> codec) {
    Pipeline pipeline = stream.routed.pipeline;
    KeyedState<K, V> state =
        new KeyedState<>(pipeline, () -> step, spec, stream.keys, Optional.of(codec));
    pipeline.handles.aggregations.put(step, state);
    return state;
  }
}
