package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.CoProcessor;
import dev.apus.function.Inlet;
import dev.apus.function.KeyedContext;
import dev.apus.function.Outlet;
import dev.apus.internal.model.graph.Step;
import org.jspecify.annotations.Nullable;

/**
 * Two streams that feed one step, as its inputs {@code first} and {@code second}.
 *
 * @param <K> the key, or {@code Void}, in which case keyed state and timers are refused at build
 */
public final class ConnectedStreams<K, A, B> {
  private final DataStream<A> first;
  private final DataStream<B> second;
  private final @Nullable Codec<K> keys;

  ConnectedStreams(DataStream<A> first, DataStream<B> second, @Nullable Codec<K> keys) {
    this.first = first;
    this.second = second;
    this.keys = keys;
  }

  /** A {@link SwiftMap} with both inputs. */
  public <O> StepStream<O> swift(
      String name, Codec<O> codec, CoProcessor<KeyedContext<K>, A, B, O> processor) {
    return through(new SwiftMap<>(first.pipeline, name, keys), codec, processor);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> StepStream<O> swift(
      String name, Class<O> type, CoProcessor<KeyedContext<K>, A, B, O> processor) {
    return swift(name, Codec.of(type), processor);
  }

  /** A {@link Transform} with both inputs. */
  public <O> StepStream<O> transform(
      String name, Codec<O> codec, CoProcessor<KeyedContext<K>, A, B, O> processor) {
    return through(new Transform<>(first.pipeline, name, keys), codec, processor);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> StepStream<O> transform(
      String name, Class<O> type, CoProcessor<KeyedContext<K>, A, B, O> processor) {
    return transform(name, Codec.of(type), processor);
  }

  <O> StepStream<O> through(
      Computation<K> step, Codec<O> codec, CoProcessor<KeyedContext<K>, A, B, O> processor) {
    Inlet<A> firstIn = Inlet.named("first");
    Inlet<B> secondIn = Inlet.named("second");
    Outlet<O> out = Outlet.of(Step.MAIN_OUTPUT, codec);
    step.connect(firstIn, first);
    step.connect(secondIn, second);
    step.run(
        wiring -> {
          CoProcessor.Handlers<A, B> handlers = processor.setUp(wiring, wiring.output(out));
          wiring.on(firstIn, handlers.first());
          wiring.on(secondIn, handlers.second());
        });
    return new StepStream<>(first.pipeline, step.step, out);
  }
}
