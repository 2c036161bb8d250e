package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.function.Context;
import dev.apus.function.Inlet;
import dev.apus.function.Outlet;
import dev.apus.function.Processor;
import dev.apus.internal.model.builder.StepBuilder;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepKind;

/**
 * Reads one {@link Source} through a deterministic function that has no state. Event times are
 * taken from what the function emits. Only the ranges that were read are stored.
 */
public final class SwiftOrderedSource {
  private SwiftOrderedSource() {}

  /** Adds the source, whose records are what the processor emits. */
  public static <I, O> SourceStream<O> of(
      Pipeline pipeline,
      String name,
      Source<I, ?> source,
      Codec<O> codec,
      Processor<Context, I, O> processor) {
    return add(pipeline, pipeline.graph.add(name, StepKind.SOURCE), source, codec, processor);
  }

  static <I, O> SourceStream<O> add(
      Pipeline pipeline,
      StepBuilder step,
      Source<I, ?> source,
      Codec<O> codec,
      Processor<Context, I, O> processor) {
    Inlet<I> in = Inlet.named(Step.MAIN_INPUT);
    Outlet<O> out = Outlet.of(Step.MAIN_OUTPUT, codec);
    step.source(source);
    step.<Void>code(wiring -> wiring.on(in, processor.setUp(wiring, wiring.output(out))));
    return new SourceStream<>(pipeline, step, out);
  }
}
