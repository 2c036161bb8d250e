package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.Context;
import dev.apus.function.Inlet;
import dev.apus.function.Outlet;
import dev.apus.function.Processor;
import dev.apus.function.Wiring;
import dev.apus.internal.model.builder.StepBuilder;
import dev.apus.internal.model.graph.StepKind;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A step with any number of named inputs and outputs. The fluent calls of {@link DataStream} are
 * short ways to make one.
 *
 * @param <K> the key, or {@code Void}, in which case keyed state and timers are refused at build
 */
public abstract sealed class Computation<K> permits SwiftMap, Transform {
  final StepBuilder step;
  private final Pipeline pipeline;

  Computation(Pipeline pipeline, String name, StepKind kind, @Nullable Codec<K> keys) {
    this.pipeline = pipeline;
    step = pipeline.graph.add(name, kind);
    step.keys(keys);
  }

  /** Connects a stream that has this step's keys to one of its inputs. */
  public final <T> Computation<K> input(Inlet<T> inlet, KeyedStream<K, T> stream) {
    return input(inlet, stream.routed);
  }

  /** In a keyed computation the stream must be a {@link DataStream#broadcast} one. */
  public final <T> Computation<K> input(Inlet<T> inlet, DataStream<T> stream) {
    connect(inlet, stream);
    return this;
  }

  /** Gives the step its code, which is set up as a {@link Processor} is. */
  public final Computation<K> run(Consumer<Wiring<K>> setUp) {
    step.code(setUp);
    return this;
  }

  /** The number of subtasks, if it is not to be the pipeline's. */
  public final Computation<K> parallelism(int subtasks) {
    step.parallelism(subtasks);
    return this;
  }

  /** How often a call that throws is undone and made again (2). */
  public final Computation<K> retries(int retries) {
    step.retries(retries);
    return this;
  }

  /** One of the step's outputs, which its code gets from {@link Context#output}. */
  public final <T> DataStream<T> output(Outlet<T> outlet) {
    return new DataStream<>(pipeline, outlet.codec(), step.output(outlet));
  }

  /**
   * The records that the step rejected or that had a null key, and in a Transform those whose call
   * kept throwing an exception. Unless this is read, only a {@link Context#reject} is survived.
   */
  public final DataStream<BadRecord> deadLetters() {
    return new DataStream<>(pipeline, BadRecord.CODEC, step.deadLetters());
  }

  final <T> void connect(Inlet<T> inlet, DataStream<T> stream) {
    step.input(inlet.name(), stream.codec, stream.feeds);
  }
}
