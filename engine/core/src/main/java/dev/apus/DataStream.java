package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.function.Context;
import dev.apus.function.Inlet;
import dev.apus.function.KeyFunction;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.function.Processor;
import dev.apus.function.Wiring;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.builder.StepBuilder;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.AsyncCall;
import dev.apus.internal.model.graph.KeyCodecs;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.model.graph.StatelessHandlers;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.model.log.LogSink;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.time.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records of one type, on their way from one step to the next. A stream may feed several steps. */
public sealed class DataStream<T> permits SourceStream, StepStream {
  final Pipeline pipeline;
  final Codec<T> codec;
  final List<StreamRef> feeds;

  private final List<String> subscriptions = new ArrayList<>();

  DataStream(Pipeline pipeline, Codec<T> codec, List<StreamRef> feeds) {
    this.pipeline = pipeline;
    this.codec = codec;
    this.feeds = feeds;
  }

  public final Codec<T> codec() {
    return codec;
  }

  /** A Swift map of one record to one. The function must be deterministic. */
  public final <O> StepStream<O> map(
      String name, Codec<O> codec, Function<? super T, ? extends O> function) {
    return swift(name, codec, (context, out) -> StatelessHandlers.mapping(function, out));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public final <O> StepStream<O> map(
      String name, Class<O> type, Function<? super T, ? extends O> function) {
    return map(name, Codec.of(type), function);
  }

  /** A Swift map of one record to any number. The function must be deterministic. */
  public final <O> StepStream<O> flatMap(
      String name, Codec<O> codec, BiConsumer<? super T, Output<O>> function) {
    return swift(name, codec, (context, out) -> StatelessHandlers.flatMapping(function, out));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public final <O> StepStream<O> flatMap(
      String name, Class<O> type, BiConsumer<? super T, Output<O>> function) {
    return flatMap(name, Codec.of(type), function);
  }

  /** A Swift map that keeps some records. The predicate must be deterministic. */
  public final StepStream<T> filter(String name, Predicate<? super T> keep) {
    return swift(name, codec, (context, out) -> StatelessHandlers.filtering(keep, out));
  }

  /** A {@link SwiftPassthrough} to another type of record. */
  public final <O> StepStream<O> convert(String name, Codec<O> codec) {
    return SwiftPassthrough.of(name, this, codec);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public final <O> StepStream<O> convert(String name, Class<O> type) {
    return convert(name, Codec.of(type));
  }

  /** A {@link SwiftMap}: deterministic code whose output is not stored. */
  public final <O> StepStream<O> swift(
      String name, Codec<O> codec, Processor<Context, T, O> processor) {
    return through(SwiftMap.unkeyed(pipeline, name), codec, processor);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public final <O> StepStream<O> swift(
      String name, Class<O> type, Processor<Context, T, O> processor) {
    return swift(name, Codec.of(type), processor);
  }

  /** A {@link Transform}: any code, whose output is stored. */
  public final <O> StepStream<O> transform(
      String name, Codec<O> codec, Processor<Context, T, O> processor) {
    return through(Transform.unkeyed(pipeline, name), codec, processor);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public final <O> StepStream<O> transform(
      String name, Class<O> type, Processor<Context, T, O> processor) {
    return transform(name, Codec.of(type), processor);
  }

  /**
   * A {@link Transform} that makes an asynchronous call for each record, several at a time, and
   * emits their results in the order of the records. A record whose call keeps failing, or gives
   * null, is a dead letter if those are read, and otherwise fails the job.
   *
   * @param call must not block. After a crash it may be made again for the same record
   */
  public final <O> StepStream<O> callAsync(
      String name,
      Codec<O> codec,
      Function<? super T, ? extends CompletionStage<? extends O>> call,
      CallOptions options) {
    return inTurns(name, codec, out -> new AsyncCall<>(call, options, null, out));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public final <O> StepStream<O> callAsync(
      String name,
      Class<O> type,
      Function<? super T, ? extends CompletionStage<? extends O>> call,
      CallOptions options) {
    return callAsync(name, Codec.of(type), call, options);
  }

  /**
   * Sends all records of a key to that key's entity. Keys are equal when their encoded bytes are,
   * and a null key makes a bad record. The function must be deterministic.
   */
  public final <K> KeyedStream<K, T> keyBy(KeyFunction<? super T, ? extends @Nullable K> key) {
    return keyBy(key, KeyCodecs.<K>of(key));
  }

  /** The same, for keys that need a codec. */
  public final <K> KeyedStream<K, T> keyBy(
      Function<? super T, ? extends @Nullable K> key, Codec<K> keys) {
    return new KeyedStream<>(this, Unchecked.<Function<T, @Nullable K>>cast(key), keys);
  }

  /**
   * Cuts the whole stream into windows of event time, with no key. One subtask does that work, and
   * the results' key is empty.
   */
  public final WindowedStream<String, T> windowAll(Windows windows) {
    return keyBy(record -> "", Codec.STRING).window(windows);
  }

  /** Spreads the records evenly over the next step's subtasks. */
  public final DataStream<T> rebalance() {
    return routed(Routing.REBALANCE);
  }

  /** Sends every record to every subtask of the next step, in the same order. */
  public final DataStream<T> broadcast() {
    return routed(Routing.BROADCAST);
  }

  /** The records of both streams. */
  public final DataStream<T> union(DataStream<T> other) {
    if (!codec.schema().equals(other.codec.schema())) {
      throw new ApusException(
          "A union needs one type, but has %s and %s. Convert one of the streams first."
              .formatted(codec.schema(), other.codec.schema()));
    }
    return new DataStream<>(
        pipeline, codec, Stream.concat(feeds.stream(), other.feeds.stream()).toList());
  }

  /** Pairs this stream with another, often a {@link #broadcast} one, as the inputs of one step. */
  public final <B> ConnectedStreams<Void, T, B> connect(DataStream<B> other) {
    return new ConnectedStreams<>(this, other, null);
  }

  /** Ends the stream in a sink, which gets each record exactly once. */
  public final SinkStep sink(String name, Sink<? super T, ?> sink) {
    StepBuilder step = pipeline.graph.add(name, StepKind.SINK);
    step.input(Step.MAIN_INPUT, codec, feeds);
    step.sink(sink);
    return new SinkStep(step);
  }

  /**
   * Keeps the committed records in the journal until a subscriber of {@link Job#subscription} has
   * acknowledged them.
   */
  public final SinkStep subscription(String name) {
    return subscription(name, SubscriptionOptions.defaults());
  }

  /** As {@link #subscription(String)}, with a choice of how a slow subscriber is treated. */
  public final SinkStep subscription(String name, SubscriptionOptions options) {
    subscriptions.add(name);
    return sink(
        name,
        new LogSink<>(LogSpec.ofSubscription(name, codec, options), /* keepsPartitions= */ false));
  }

  /**
   * This stream's one {@linkplain #subscription(String) subscription}, as {@link Job#subscription}
   * gives it.
   */
  public final Flow.Publisher<Received<T>> subscriptionIn(Job job) {
    if (subscriptions.size() != 1) {
      throw new ApusException(
          "This stream has the subscriptions %s. Give it exactly one, or name one to Job.subscription."
              .formatted(subscriptions));
    }
    return job.subscription(subscriptions.get(0), codec);
  }

  /**
   * Keeps the records in the journal for a time, so that another job can {@linkplain
   * JournalReader#replay read them again}. Those that come straight from a source keep their
   * partitions. A later start without the stream needs {@link Pipeline#dropStep}.
   *
   * @return this stream
   */
  public final DataStream<T> journaled(String name, Duration retention) {
    sink(
        name,
        new LogSink<>(
            LogSpec.of(name, LogSpec.Kind.JOURNALED, codec, retention),
            this instanceof SourceStream));
    return this;
  }

  final <K, O> StepStream<O> through(
      Computation<K> step, Codec<O> results, Processor<? super Wiring<K>, T, O> processor) {
    Inlet<T> in = Inlet.named(Step.MAIN_INPUT);
    Outlet<O> out = Outlet.of(Step.MAIN_OUTPUT, results);
    step.connect(in, this);
    step.run(wiring -> wiring.on(in, processor.setUp(wiring, wiring.output(out))));
    return new StepStream<>(pipeline, step.step, out);
  }

  final <O> StepStream<O> inTurns(
      String name, Codec<O> results, Function<Output<O>, AsyncCall<T, O>> call) {
    Transform<Void> step = Transform.unkeyed(pipeline, name);
    step.step.takesSmallBatches();
    Inlet<T> in = Inlet.named(Step.MAIN_INPUT);
    Outlet<O> out = Outlet.of(Step.MAIN_OUTPUT, results);
    step.connect(in, this);
    step.run(
        wiring -> ((AbstractWiring) (Object) wiring).onAsync(in, call.apply(wiring.output(out))));
    return new StepStream<>(pipeline, step.step, out);
  }

  final DataStream<T> routed(Routing routing) {
    return new DataStream<>(
        pipeline, codec, feeds.stream().map(feed -> feed.routed(routing)).toList());
  }
}
