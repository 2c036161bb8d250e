package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;

/** A stream whose records go to the entity of their key. */
public final class KeyedStream<K, T> {
  final DataStream<T> routed;
  final Codec<K> keys;

  KeyedStream(DataStream<T> routed, Codec<K> keys) {
    this.routed = routed;
    this.keys = keys;
  }

  /** A {@link SwiftMap}: deterministic code whose state is stored, but not its output. */
  public <O> StepStream<O> swift(
      String name, Codec<O> codec, Processor<KeyedContext<K>, T, O> processor) {
    return routed.through(SwiftMap.keyed(routed.pipeline, name, keys), codec, processor);
  }

  /** A {@link Transform}: any code, whose state and output are stored. */
  public <O> StepStream<O> transform(
      String name, Codec<O> codec, Processor<KeyedContext<K>, T, O> processor) {
    return routed.through(Transform.keyed(routed.pipeline, name, keys), codec, processor);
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
}
