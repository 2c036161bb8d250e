package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyFunction;
import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.util.WindowLimits;
import dev.apus.internal.model.window.CountWindows;
import dev.apus.internal.model.window.Fold;
import dev.apus.internal.model.window.Panes;
import dev.apus.internal.model.window.RecordBuffer;
import dev.apus.internal.model.window.WindowAggregate;
import dev.apus.internal.model.window.WindowContents;
import dev.apus.state.MergingAggregator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * A keyed stream that is cut into windows by counting each key's records, in the order of their
 * arrival. At the end of the input, a window that is not full fires with what it has.
 */
public final class CountedStream<K, T> {
  private final KeyedStream<K, T> stream;
  private final int size;
  private final int slide;

  CountedStream(KeyedStream<K, T> stream, int size, int slide) {
    if (size < 1 || slide < 1) {
      throw new ApusException(
          "Windows of %d records every %d are empty. Give 1 or more for both."
              .formatted(size, slide));
    }
    this.stream = stream;
    this.size = size;
    this.slide = slide;
    WindowLimits.checkOverlap(size, slide, shown());
  }

  /** See {@link WindowedStream#reduce}. */
  public StepStream<KeyValue<K, T>> reduce(String name, BinaryOperator<T> function) {
    Codec<T> codec = stream.routed.codec;
    return step(
        name,
        codec,
        context -> new Panes<>(context, Fold.reducing(codec, function)),
        reduced -> reduced);
  }

  /** See {@link WindowedStream#aggregate}. */
  public <A, R> StepStream<KeyValue<K, R>> aggregate(
      String name,
      Codec<A> accumulator,
      Codec<R> result,
      MergingAggregator<? super T, A, R> aggregator) {
    return step(
        name,
        result,
        context -> new Panes<>(context, Fold.<T, A>of(accumulator, aggregator)),
        aggregator::result);
  }

  /** The same, with classes for {@linkplain Codec#of(Class) their codecs}. */
  public <A, R> StepStream<KeyValue<K, R>> aggregate(
      String name,
      Class<A> accumulator,
      Class<R> result,
      MergingAggregator<? super T, A, R> aggregator) {
    return aggregate(name, Codec.of(accumulator), Codec.of(result), aggregator);
  }

  /** Stores each window's records, and gives them to a deterministic function in their order. */
  public <R> StepStream<KeyValue<K, R>> apply(
      String name, Codec<R> result, Function<List<T>, R> function) {
    return step(
        name,
        result,
        context -> new RecordBuffer<>(context, "records", stream.routed.codec),
        function);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <R> StepStream<KeyValue<K, R>> apply(
      String name, Class<R> result, Function<List<T>, R> function) {
    return apply(name, Codec.of(result), function);
  }

  /** See {@link WindowedStream#sum}. */
  public StepStream<KeyValue<K, Long>> sum(String name, ToLongFunction<? super T> value) {
    return ready(name, WindowAggregate.sum(value));
  }

  /** See {@link WindowedStream#sumDouble}. */
  public StepStream<KeyValue<K, Double>> sumDouble(String name, ToDoubleFunction<? super T> value) {
    return ready(name, WindowAggregate.sumDouble(value));
  }

  /** See {@link WindowedStream#average}. */
  public StepStream<KeyValue<K, Double>> average(String name, ToDoubleFunction<? super T> value) {
    return ready(name, WindowAggregate.average(value));
  }

  /** See {@link WindowedStream#min}. */
  public <X extends Comparable<? super X>> StepStream<KeyValue<K, X>> min(
      String name, KeyFunction<? super T, ? extends X> value) {
    return ready(name, WindowAggregate.<T, X>min(value));
  }

  /** See {@link WindowedStream#max}. */
  public <X extends Comparable<? super X>> StepStream<KeyValue<K, X>> max(
      String name, KeyFunction<? super T, ? extends X> value) {
    return ready(name, WindowAggregate.<T, X>max(value));
  }

  /** As {@link WindowedStream#fold}, in the order of arrival. */
  public <V> StepStream<KeyValue<K, V>> fold(
      String name, V initial, BiFunction<V, ? super T, V> function) {
    return fold(name, Aggregations.codecOf(initial), initial, function);
  }

  /** The same, for a value that needs a codec. */
  public <V> StepStream<KeyValue<K, V>> fold(
      String name, Codec<V> codec, V initial, BiFunction<V, ? super T, V> function) {
    return apply(
        name, codec, records -> WindowAggregate.folded(records, codec.copy(initial), function));
  }

  private <A, R> StepStream<KeyValue<K, R>> ready(String name, WindowAggregate<T, A, R> aggregate) {
    stream.routed.pipeline.graph.pinMeaning(name, aggregate.meaning());
    return step(
        name,
        aggregate.codec(),
        context -> new Panes<>(context, aggregate.fold()),
        aggregate.result());
  }

  private <V, R> StepStream<KeyValue<K, R>> step(
      String name,
      Codec<R> values,
      Function<KeyedContext<K>, WindowContents<T, V>> contents,
      Function<V, R> result) {
    return stream.routed.through(
        stream.windowStep(name, shown()),
        KeyValue.codec(stream.keys, values),
        (context, out) -> {
          Handler<V> emit =
              content -> out.emit(new KeyValue<>(context.key(), result.apply(content)));
          return new CountWindows<>(context, size, slide, contents.apply(context), emit)::take;
        });
  }

  private String shown() {
    return size + " records every " + slide;
  }
}
