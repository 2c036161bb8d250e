package dev.apus.testkit;

import dev.apus.DataStream;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Small pipelines from a source "in" to a sink "out", whose connectors fail if they are used. */
final class Pipelines {
  static final ReducingSpec<Long> COUNT = States.reducing("count", Codec.LONG, Long::sum);

  private Pipelines() {}

  static <T> Pipeline of(Codec<T> codec, Function<SourceStream<T>, DataStream<?>> steps) {
    Pipeline pipeline = Pipeline.named("test");
    steps
        .apply(pipeline.source("in", new Unusable<>(codec)))
        .sink("out", new Unusable<Object>(Codec.INT.as(n -> n, o -> 0)));
    return pipeline;
  }

  static Pipeline keyed(Function<KeyedStream<String, String>, DataStream<?>> steps) {
    return of(Codec.STRING, words -> steps.apply(words.keyBy(word -> word, Codec.STRING)));
  }

  /** Emits each word with its count so far, as in "a2". */
  static Pipeline counting() {
    return keyed(words -> words.transform("count", Codec.STRING, Pipelines::count));
  }

  static Handler<String> count(KeyedContext<String> context, Output<String> out) {
    ReducingState<Long> count = context.register(COUNT);
    return word -> out.emit(word + count.add(1L));
  }

  private record Unusable<T>(Codec<T> codec) implements Source<T, Long>, Sink<T, Long> {
    @Override
    public Codec<Long> positionCodec() {
      return Codec.LONG;
    }

    @Override
    public Codec<Long> stagedCodec() {
      return Codec.LONG;
    }

    @Override
    public boolean isBounded() {
      return false;
    }

    @Override
    public List<String> partitions() {
      throw new AssertionError("The real source was listed");
    }

    @Override
    public SourceReader<T, Long> open(String partition, @Nullable Long position) {
      throw new AssertionError("The real source was opened");
    }

    @Override
    public SinkWriter<T, Long> open(SinkContext context) {
      throw new AssertionError("The real sink was opened");
    }
  }
}
