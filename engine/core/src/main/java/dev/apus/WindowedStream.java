package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.Inlet;
import dev.apus.function.KeyFunction;
import dev.apus.function.KeyedContext;
import dev.apus.function.Message;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.function.Processor;
import dev.apus.function.WindowFunction;
import dev.apus.function.Wiring;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.window.Combiner;
import dev.apus.internal.model.window.Fold;
import dev.apus.internal.model.window.RecordBuffer;
import dev.apus.internal.model.window.TimeWindows;
import dev.apus.internal.model.window.WindowAggregate;
import dev.apus.internal.model.window.WindowPolicy;
import dev.apus.state.MergingAggregator;
import dev.apus.time.WindowResult;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * A keyed stream that is cut into windows of event time. Instances are immutable.
 *
 * <pre>{@code
 * readings
 *     .keyBy(Reading::sensor)
 *     .window(Windows.tumbling(Duration.ofHours(1)))
 *     .average("hourly", Reading::degrees);
 * }</pre>
 *
 * <p>A window's step is Swift, so its functions must be deterministic.
 */
public final class WindowedStream<K, T> {
  private final KeyedStream<K, T> stream;
  private final WindowPolicy policy;
  private final boolean combines;

  WindowedStream(KeyedStream<K, T> stream, WindowPolicy policy, boolean combines) {
    this.stream = stream;
    this.policy = policy;
    this.combines = combines;
  }

  /**
   * Takes a late record until the watermark reaches its window's end plus this, and fires the
   * window again. Results then depend on the order of arrival.
   */
  public WindowedStream<K, T> allowedLateness(Duration lateness) {
    return new WindowedStream<>(stream, policy.allowing(lateness), combines);
  }

  /** Also fires a key's open windows within this much processing time of each record. */
  public WindowedStream<K, T> earlyResults(Duration period) {
    return new WindowedStream<>(stream, policy.firingEarly(period), combines);
  }

  /**
   * Has any result but {@link #fold} and {@link #apply} fold each batch before it is sent to its
   * keys. That pays where a batch has many records of one key, and needs a fold that does not
   * depend on their order.
   */
  public WindowedStream<K, T> combining() {
    if (policy.windows().slide().isEmpty()) {
      throw new ApusException(
          "Sessions cannot be combined, since each record moves their ends. Remove combining().");
    }
    return new WindowedStream<>(stream, policy, true);
  }

  /** Each window's number of records. */
  public WindowStream<WindowResult<K, Long>, T> count(String name) {
    return ready(name, WindowAggregate.count());
  }

  /** Each window's sum. An overflow fails the job. */
  public WindowStream<WindowResult<K, Long>, T> sum(String name, ToLongFunction<? super T> value) {
    return ready(name, WindowAggregate.sum(value));
  }

  /** As {@link #sum}, of doubles. Its last digits depend on the order of arrival. */
  public WindowStream<WindowResult<K, Double>, T> sumDouble(
      String name, ToDoubleFunction<? super T> value) {
    return ready(name, WindowAggregate.sumDouble(value));
  }

  /** Each window's mean, as exact as {@link #sumDouble}. */
  public WindowStream<WindowResult<K, Double>, T> average(
      String name, ToDoubleFunction<? super T> value) {
    return ready(name, WindowAggregate.average(value));
  }

  /** Each window's least value, which may be a number, a time or text. */
  public <X extends Comparable<? super X>> WindowStream<WindowResult<K, X>, T> min(
      String name, KeyFunction<? super T, ? extends X> value) {
    return ready(name, WindowAggregate.<T, X>min(value));
  }

  /** As {@link #min}, for the greatest. */
  public <X extends Comparable<? super X>> WindowStream<WindowResult<K, X>, T> max(
      String name, KeyFunction<? super T, ? extends X> value) {
    return ready(name, WindowAggregate.<T, X>max(value));
  }

  /**
   * Folds each window's records, in no promised order. Windows that overlap, and sessions, store
   * their records for that, which {@link #aggregate} need not.
   *
   * @param initial what each window begins with. Its class gives {@linkplain Codec#of(Class) the
   *     codec}
   */
  public <V> WindowStream<WindowResult<K, V>, T> fold(
      String name, V initial, BiFunction<V, ? super T, V> function) {
    return fold(name, Aggregations.codecOf(initial), initial, function);
  }

  /** The same, for a value that needs a codec. */
  public <V> WindowStream<WindowResult<K, V>, T> fold(
      String name, Codec<V> codec, V initial, BiFunction<V, ? super T, V> function) {
    if (combines) {
      throw new ApusException(
          "Step '"
              + name
              + "' is a fold, whose parts cannot be merged. Remove combining(), or use aggregate.");
    }
    if (policy.hasOnePaneEach()) {
      Fold<T, V> fold =
          Fold.unmerged(
              codec, record -> function.apply(codec.copy(initial), record), function::apply);
      return accumulate(name, fold, codec, value -> value);
    }
    return apply(
        name,
        WindowResult.codec(stream.keys, codec),
        (key, window, records, out) ->
            out.accept(
                new WindowResult<>(
                    key, window, WindowAggregate.folded(records, codec.copy(initial), function))));
  }

  /** Folds each window's records as they arrive. The function also merges the parts of a window. */
  public WindowStream<WindowResult<K, T>, T> reduce(String name, BinaryOperator<T> function) {
    Codec<T> codec = stream.routed.codec;
    return accumulate(name, Fold.reducing(codec, function), codec, reduced -> reduced);
  }

  /** Folds each window's records as they arrive, so only accumulators are stored. */
  public <A, R> WindowStream<WindowResult<K, R>, T> aggregate(
      String name,
      Codec<A> accumulator,
      Codec<R> result,
      MergingAggregator<? super T, A, R> aggregator) {
    return accumulate(name, Fold.of(accumulator, aggregator), result, aggregator::result);
  }

  /** The same, with classes for {@linkplain Codec#of(Class) their codecs}. */
  public <A, R> WindowStream<WindowResult<K, R>, T> aggregate(
      String name,
      Class<A> accumulator,
      Class<R> result,
      MergingAggregator<? super T, A, R> aggregator) {
    return aggregate(name, Codec.of(accumulator), Codec.of(result), aggregator);
  }

  /** Stores each window's records, and gives them to a function when it fires. */
  public <O> WindowStream<O, T> apply(
      String name, Codec<O> codec, WindowFunction<K, T, O> function) {
    if (combines) {
      throw new ApusException(
          "Step '" + name + "' needs whole windows, which cannot be combined. Remove combining().");
    }
    return step(
        name,
        codec,
        (context, out) ->
            policy.setUp(
                context,
                new RecordBuffer<>(context, "records", stream.routed.codec),
                (window, records) ->
                    function.apply(
                        context.key(),
                        window,
                        records,
                        result -> out.emitAt(TimeWindows.timeOf(window), result))));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> WindowStream<O, T> apply(
      String name, Class<O> type, WindowFunction<K, T, O> function) {
    return apply(name, Codec.of(type), function);
  }

  private <A, R> WindowStream<WindowResult<K, R>, T> ready(
      String name, WindowAggregate<T, A, R> aggregate) {
    stream.routed.pipeline.graph.pinMeaning(name, aggregate.meaning());
    return accumulate(name, aggregate.fold(), aggregate.codec(), aggregate.result());
  }

  private <A, R> WindowStream<WindowResult<K, R>, T> accumulate(
      String name, Fold<T, A> fold, Codec<R> values, Function<A, R> result) {
    Codec<WindowResult<K, R>> codec = WindowResult.codec(stream.keys, values);
    if (!combines) {
      return step(name, codec, folding(fold, result));
    }
    AtomicBoolean lateIsRead = new AtomicBoolean();
    return step(
        name,
        codec,
        combined(name, fold, lateIsRead::get),
        folding(Combiner.merging(fold), result),
        Combiner.Partial::forEachRecord,
        () -> lateIsRead.set(true));
  }

  private <I, A, R> SetUp<K, I, WindowResult<K, R>> folding(
      Fold<I, A> fold, Function<A, R> result) {
    return (context, out) ->
        policy.setUp(
            context,
            policy.panes(context, fold),
            (window, accumulator) ->
                out.emitAt(
                    TimeWindows.timeOf(window),
                    new WindowResult<>(context.key(), window, result.apply(accumulator))));
  }

  private <A> KeyedStream<K, Combiner.Partial<T, A>> combined(
      String name, Fold<T, A> fold, BooleanSupplier keepsRecords) {
    Processor<Wiring<Void>, List<Message<T>>, Combiner.Partial<T, A>> code =
        (context, out) -> {
          Combiner<K, T, A> combiner =
              new Combiner<>(
                  policy.windows(), stream.key, stream.keys, fold, keepsRecords.getAsBoolean());
          context.requireEventTime();
          return batch -> combiner.combine(batch, out);
        };
    Inlet<T> in = Inlet.named(Step.MAIN_INPUT);
    Outlet<Combiner.Partial<T, A>> out =
        Outlet.of(Step.MAIN_OUTPUT, Combiner.codec(stream.routed.codec, fold.codec()));
    return SwiftMap.unkeyed(stream.routed.pipeline, name + ".combine")
        .allowBatchingWithRelaxedGuarantees()
        .input(in, stream.unkeyed)
        .run(wiring -> wiring.onBatch(in, code.setUp(wiring, wiring.output(out))))
        .output(out)
        .keyBy(partial -> stream.key.apply(partial.records().get(0)), stream.keys);
  }

  private <O> WindowStream<O, T> step(String name, Codec<O> codec, SetUp<K, T, O> setUp) {
    return step(name, codec, stream, setUp, (record, late) -> late.accept(record), () -> {});
  }

  private <I, O> WindowStream<O, T> step(
      String name,
      Codec<O> codec,
      KeyedStream<K, I> input,
      SetUp<K, I, O> setUp,
      BiConsumer<I, Consumer<T>> recordsOf,
      Runnable onLateRead) {
    Outlet<T> lateOutlet = WindowStream.lateOutlet("late", stream.routed.codec);
    StepStream<O> results =
        input.routed.through(
            stream.windowStep(name, policy.pin()),
            codec,
            (context, out) -> {
              Consumer<T> late = context.output(lateOutlet)::emit;
              TimeWindows<I, ?> windows = setUp.apply(context, out);
              return record -> {
                if (!windows.take(record)) {
                  recordsOf.accept(record, late);
                }
              };
            });
    return new WindowStream<>(results, lateOutlet, onLateRead);
  }

  private interface SetUp<K, I, O>
      extends BiFunction<KeyedContext<K>, Output<O>, TimeWindows<I, ?>> {}
}
