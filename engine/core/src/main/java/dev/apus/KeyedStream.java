package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.function.CoProcessor;
import dev.apus.function.Inlet;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.AsyncCall;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.model.graph.StepRole;
import dev.apus.internal.model.table.ExpiringRows;
import dev.apus.internal.model.table.LatestRows;
import dev.apus.internal.model.table.RowWriter;
import dev.apus.internal.model.window.Fold;
import dev.apus.internal.model.window.WindowPolicy;
import dev.apus.state.Aggregator;
import dev.apus.state.KeyedSpec;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.time.Windows;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose records go to the entity of their key.
 *
 * <p>The aggregations, from {@link #count} to {@link #aggregate}, are Swift maps that emit once per
 * input, so their functions must be deterministic. Each keeps one state, named in its description:
 *
 * <pre>{@code
 * KeyedState<String, Long> spent = KeyedState.of(orders.keyBy(Order::customer).sum("spent", Order::cents));
 * spent.in(job).get("ada");
 * }</pre>
 */
public final class KeyedStream<K, T> {
  private static final ValueSpec<Boolean> SEEN = States.value("seen", Codec.BOOLEAN);

  final DataStream<T> unkeyed;
  final DataStream<T> routed;
  final Function<T, @Nullable K> key;
  final Codec<K> keys;

  KeyedStream(DataStream<T> unkeyed, Function<T, @Nullable K> key, Codec<K> keys) {
    this.unkeyed = unkeyed;
    this.key = key;
    this.keys = keys;
    routed = unkeyed.routed(Routing.byKey(key, keys));
  }

  /** A {@link SwiftMap}: deterministic code whose state is stored, but not its output. */
  public <O> StepStream<O> swift(
      String name, Codec<O> codec, Processor<KeyedContext<K>, T, O> processor) {
    return routed.through(SwiftMap.keyed(routed.pipeline, name, keys), codec, processor);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> StepStream<O> swift(
      String name, Class<O> type, Processor<KeyedContext<K>, T, O> processor) {
    return swift(name, Codec.of(type), processor);
  }

  /** A {@link Transform}: any code, whose state and output are stored. */
  public <O> StepStream<O> transform(
      String name, Codec<O> codec, Processor<KeyedContext<K>, T, O> processor) {
    return routed.through(Transform.keyed(routed.pipeline, name, keys), codec, processor);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> StepStream<O> transform(
      String name, Class<O> type, Processor<KeyedContext<K>, T, O> processor) {
    return transform(name, Codec.of(type), processor);
  }

  /**
   * As {@link DataStream#callAsync}, but a record's call starts only when that of the record before
   * it with the same key has ended. The calls of different keys overlap.
   */
  public <O> StepStream<O> callAsync(
      String name,
      Codec<O> codec,
      Function<? super T, ? extends CompletionStage<? extends O>> call,
      CallOptions options) {
    return routed.inTurns(
        name, codec, out -> new AsyncCall<>(call, options, Routing.byKey(key, keys), out));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> StepStream<O> callAsync(
      String name,
      Class<O> type,
      Function<? super T, ? extends CompletionStage<? extends O>> call,
      CallOptions options) {
    return callAsync(name, Codec.of(type), call, options);
  }

  /** The handle of a state that one step on this stream registers, now or later. */
  public <V> KeyedState<K, V> state(KeyedSpec<?, V> spec) {
    return routed.pipeline.handles.stateAfter(this, spec);
  }

  /**
   * The handle of the record that a {@link #reduce}, {@link #minBy} or {@link #maxBy} of this
   * stream keeps.
   */
  public KeyedState<K, T> state(StepStream<T> reduction) {
    KeyedState<?, ?> state = routed.pipeline.handles.aggregations.get(reduction.step.name());
    if (state == null
        || reduction instanceof ValueStream
        || !state.keys().schema().equals(keys.schema())) {
      throw new ApusException(
          "Step '%s' is no reduction of this stream. Give the spec of its state."
              .formatted(reduction.step.name()));
    }
    return Unchecked.cast(state);
  }

  /**
   * Keeps one value for each key, in the value state {@code "value"}, and emits it after each
   * record.
   *
   * @param initial what each key begins with. Its class gives {@linkplain Codec#of(Class) the
   *     codec}
   * @param function makes the next value from the last and a record. It must be deterministic
   */
  public <V> ValueStream<K, V> fold(String name, V initial, BiFunction<V, ? super T, V> function) {
    return fold(name, States.value("value", Aggregations.codecOf(initial)), initial, function);
  }

  /** The same, in a state of your own, which may have any codec, a time to live and migrations. */
  public <V> ValueStream<K, V> fold(
      String name, ValueSpec<V> state, V initial, BiFunction<V, ? super T, V> function) {
    return step(name).folding(state, initial, function);
  }

  /** Each key's number of records so far. Its state is the reducing state {@code "count"}. */
  public StepStream<KeyValue<K, Long>> count(String name) {
    return step(name).ofValues("count", Codec.LONG, record -> 1L, Long::sum);
  }

  /** Each key's sum so far, in the reducing state {@code "sum"}. An overflow fails the job. */
  public StepStream<KeyValue<K, Long>> sum(String name, ToLongFunction<? super T> value) {
    return step(name).ofValues("sum", Codec.LONG, value::applyAsLong, Fold::addExactly);
  }

  /** As {@link #sum}, adding doubles in the order of their arrival. */
  public StepStream<KeyValue<K, Double>> sumDouble(String name, ToDoubleFunction<? super T> value) {
    return step(name).ofValues("sum", Codec.DOUBLE, value::applyAsDouble, Double::sum);
  }

  /** Each key's least value so far, in the reducing state {@code "min"}. */
  public StepStream<KeyValue<K, Long>> min(String name, ToLongFunction<? super T> value) {
    return step(name).ofValues("min", Codec.LONG, value::applyAsLong, Long::min);
  }

  /**
   * As {@link #min}, in the order of {@link Double#compare}: -0.0 is below 0.0, and NaN above all.
   */
  public StepStream<KeyValue<K, Double>> minDouble(String name, ToDoubleFunction<? super T> value) {
    return step(name)
        .ofValues("min", Codec.DOUBLE, value::applyAsDouble, BinaryOperator.minBy(Double::compare));
  }

  /** Each key's greatest value so far, in the reducing state {@code "max"}. */
  public StepStream<KeyValue<K, Long>> max(String name, ToLongFunction<? super T> value) {
    return step(name).ofValues("max", Codec.LONG, value::applyAsLong, Long::max);
  }

  /**
   * As {@link #max}, in the order of {@link Double#compare}: -0.0 is below 0.0, and NaN above all.
   */
  public StepStream<KeyValue<K, Double>> maxDouble(String name, ToDoubleFunction<? super T> value) {
    return step(name)
        .ofValues("max", Codec.DOUBLE, value::applyAsDouble, BinaryOperator.maxBy(Double::compare));
  }

  /**
   * Each key's whole record with the least value so far, and the first of a tie, in the reducing
   * state {@code "minBy"}.
   */
  public StepStream<T> minBy(String name, ToLongFunction<? super T> value) {
    return step(name).firstIn("minBy", Comparator.<T>comparingLong(value));
  }

  /** As {@link #minBy}, in the order of {@link Double#compare}. */
  public StepStream<T> minByDouble(String name, ToDoubleFunction<? super T> value) {
    return step(name).firstIn("minBy", Comparator.<T>comparingDouble(value));
  }

  /**
   * Each key's whole record with the greatest value so far, and the first of a tie, in the reducing
   * state {@code "maxBy"}.
   */
  public StepStream<T> maxBy(String name, ToLongFunction<? super T> value) {
    return step(name).firstIn("maxBy", Comparator.<T>comparingLong(value).reversed());
  }

  /** As {@link #maxBy}, in the order of {@link Double#compare}. */
  public StepStream<T> maxByDouble(String name, ToDoubleFunction<? super T> value) {
    return step(name).firstIn("maxBy", Comparator.<T>comparingDouble(value).reversed());
  }

  /**
   * The fold of each key's records so far, in the reducing state {@code "reduce"}. A key's first
   * record is emitted as it is.
   *
   * @param function takes the fold and then the next record
   */
  public StepStream<T> reduce(String name, BinaryOperator<T> function) {
    return step(name).ofRecords("reduce", function);
  }

  /** The result of each key's accumulator so far, in the aggregating state {@code "aggregate"}. */
  public <A, R> StepStream<KeyValue<K, R>> aggregate(
      String name, Codec<A> accumulator, Codec<R> result, Aggregator<? super T, A, R> aggregator) {
    return step(name).through(accumulator, result, aggregator);
  }

  /** The same, with classes for {@linkplain Codec#of(Class) their codecs}. */
  public <A, R> StepStream<KeyValue<K, R>> aggregate(
      String name, Class<A> accumulator, Class<R> result, Aggregator<? super T, A, R> aggregator) {
    return aggregate(name, Codec.of(accumulator), Codec.of(result), aggregator);
  }

  /** Cuts each key's records into windows of event time. */
  public WindowedStream<K, T> window(Windows windows) {
    return new WindowedStream<>(this, WindowPolicy.of(windows), /* combines= */ false);
  }

  /** Cuts each key's records into windows of this many. */
  public CountedStream<K, T> countWindow(int size) {
    return countWindow(size, size);
  }

  /** After every {@code slide} records of a key, makes a window of its last {@code size}. */
  public CountedStream<K, T> countWindow(int size, int slide) {
    return new CountedStream<>(this, size, slide);
  }

  /**
   * An interval join: a record at time t has as partners those of the other stream from {@code t +
   * lower} to {@code t + upper}, both included. Either bound may be negative.
   */
  public <B> Join<K, T, B> join(KeyedStream<K, B> other, Duration lower, Duration upper) {
    return new Join<>(this, other, lower, upper);
  }

  /**
   * A window join: records are partners in each window that holds both. Results come when it
   * closes.
   */
  public <B> Join<K, T, B> join(KeyedStream<K, B> other, Windows windows) {
    return new Join<>(this, other, windows);
  }

  /**
   * An as-of join: each record meets the latest version of its key's row at or before its own event
   * time. It waits for the watermark, so the result does not depend on timing.
   *
   * @param versions each is its key's row from its event time on
   */
  public <B> AsOfJoin<K, T, B> joinAsOf(KeyedStream<K, B> versions) {
    return joinAsOf(versions, version -> false);
  }

  /** As {@link #joinAsOf(KeyedStream)}, where some versions say that the row is gone. */
  public <B> AsOfJoin<K, T, B> joinAsOf(KeyedStream<K, B> versions, Predicate<? super B> deletes) {
    return new AsOfJoin<>(this, versions, deletes);
  }

  /**
   * Gives each record its key's latest row of a table. At each start of the job, records first wait
   * until the table has all that its sources held then. The rows are the value state {@code "row"}
   * of a Swift map.
   *
   * @param updates each replaces its key's row, unless it {@code deletes} it
   */
  public <U, O> StepStream<O> lookUp(
      String name,
      KeyedStream<K, U> updates,
      Predicate<? super U> deletes,
      Codec<O> codec,
      BiFunction<T, Optional<U>, O> function) {
    return lookUp(name, updates, updates.routed.codec, upserts(deletes), codec, function);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <U, O> StepStream<O> lookUp(
      String name,
      KeyedStream<K, U> updates,
      Predicate<? super U> deletes,
      Class<O> type,
      BiFunction<T, Optional<U>, O> function) {
    return lookUp(name, updates, deletes, Codec.of(type), function);
  }

  /** As the other {@code lookUp}, in a {@link Table}. */
  public <V, O> StepStream<O> lookUp(
      String name, Table<K, V> table, Codec<O> codec, BiFunction<T, Optional<V>, O> function) {
    StepStream<O> results =
        lookUp(name, table.keyedChanges(), table.codec(), Change::after, codec, function);
    results.step.followTable();
    routed.pipeline.graph.pinMeaning(name, table.describing("look-up"));
    return results;
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <V, O> StepStream<O> lookUp(
      String name, Table<K, V> table, Class<O> type, BiFunction<T, Optional<V>, O> function) {
    return lookUp(name, table, Codec.of(type), function);
  }

  /** Passes on the first record of each key. Every key is remembered for good. */
  public StepStream<T> deduplicate(String name) {
    return firstOfEachKey(name, SEEN);
  }

  /** As {@link #deduplicate(String)}, where a key is forgotten some time after its first record. */
  public StepStream<T> deduplicate(String name, TimeToLive memory) {
    return firstOfEachKey(name, SEEN.expiring(memory));
  }

  /** The table of each key's last record. */
  public Table<K, T> toTable(String name) {
    return toTable(name, routed.codec, Optional::of);
  }

  /** As {@link #toTable(String)}, where some records delete their key's row, if it has one. */
  public Table<K, T> toTable(String name, Predicate<? super T> deletes) {
    return toTable(name, routed.codec, upserts(deletes));
  }

  /** As {@link #toTable(String)}, where a record gives its key's row, or none to delete it. */
  public <V> Table<K, V> toTable(
      String name, Codec<V> codec, Function<? super T, Optional<V>> row) {
    return tableStep(name, "table")
        .owning(codec, (context, out) -> new LatestRows<>(out, key, row));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <V> Table<K, V> toTable(String name, Class<V> type, Function<? super T, Optional<V>> row) {
    return toTable(name, Codec.of(type), row);
  }

  /**
   * As {@link #toTable(String)}, where a row is deleted some time after its key's last record. The
   * end of a bounded input is the end of event time, at which all rows go.
   */
  public Table<K, T> toTable(String name, TimeToLive life) {
    return tableStep(name, "table that expires in " + life.domain())
        .owning(routed.codec, (context, out) -> new ExpiringRows<>(context, out, life));
  }

  /** Pairs this stream with another that has the same keys, so that both see one state. */
  public <B> ConnectedStreams<K, T, B> connect(KeyedStream<K, B> other) {
    return connect(other.routed);
  }

  /** Pairs this stream with a {@link DataStream#broadcast} one. */
  public <B> ConnectedStreams<K, T, B> connect(DataStream<B> broadcast) {
    return new ConnectedStreams<>(routed, broadcast, keys);
  }

  /** Sends each key's records to one subtask of a sink, in order. */
  public SinkStep sink(String name, Sink<? super T, ?> sink) {
    return routed.sink(name, sink);
  }

  /** Its state only makes sense with the windows that it was made for, so those are pinned. */
  SwiftMap<K> windowStep(String name, String windows) {
    SwiftMap<K> step = SwiftMap.keyed(routed.pipeline, name, keys);
    step.step.role(StepRole.WINDOW);
    routed.pipeline.pin("step '" + name + "' over", windows);
    return step;
  }

  private <U, V, O> StepStream<O> lookUp(
      String name,
      KeyedStream<K, U> updates,
      Codec<V> rows,
      Function<? super U, Optional<V>> rowOf,
      Codec<O> codec,
      BiFunction<T, Optional<V>, O> function) {
    StepStream<O> results =
        connect(updates)
            .swift(
                name,
                codec,
                (context, out) -> {
                  ValueState<V> row = context.register(RowWriter.stateOf(rows));
                  ((AbstractWiring) context).awaitTable(routed.codec);
                  return CoProcessor.handlers(
                      record -> out.emit(function.apply(record, row.get())),
                      update -> rowOf.apply(update).ifPresentOrElse(row::set, row::clear));
                });
    results.step.role(StepRole.LOOK_UP);
    return results.dependingOn(Inlet.named("first"));
  }

  private StepStream<T> firstOfEachKey(String name, ValueSpec<Boolean> state) {
    return swift(
        name,
        routed.codec,
        (context, out) -> {
          ValueState<Boolean> seen = context.register(state);
          return record -> {
            if (seen.get().isEmpty()) {
              seen.set(true);
              out.emit(record);
            }
          };
        });
  }

  private TableStep<K> tableStep(String name, String meaning) {
    return new TableStep<>(routed.pipeline, name, keys, meaning).readingStream(this);
  }

  private static <U> Function<U, Optional<U>> upserts(Predicate<? super U> deletes) {
    return update -> deletes.test(update) ? Optional.empty() : Optional.of(update);
  }

  private Aggregations<K, T> step(String name) {
    return new Aggregations<>(this, name);
  }
}
