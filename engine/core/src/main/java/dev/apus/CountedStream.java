package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.util.WindowLimits;
import dev.apus.internal.model.window.CountWindows;
import dev.apus.internal.model.window.Fold;
import dev.apus.internal.model.window.Panes;
import dev.apus.internal.model.window.RecordBuffer;
import dev.apus.internal.model.window.WindowContents;
import dev.apus.state.MergingAggregator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;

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

  /** Stores each window's records, and gives them to a deterministic function in their order. */
  public <R> StepStream<KeyValue<K, R>> apply(
      String name, Codec<R> result, Function<List<T>, R> function) {
    return step(
        name,
        result,
        context -> new RecordBuffer<>(context, "records", stream.routed.codec),
        function);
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
