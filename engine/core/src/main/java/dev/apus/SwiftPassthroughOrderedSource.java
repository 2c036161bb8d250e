package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.internal.model.builder.StepBuilder;
import dev.apus.internal.model.graph.StepKind;
import java.util.function.Function;

/** A {@link SwiftOrderedSource} that converts as a {@link SwiftPassthrough} does, with no code. */
public final class SwiftPassthroughOrderedSource {
  private SwiftPassthroughOrderedSource() {}

  /** Adds the source, whose records are converted to the codec's type. */
  public static <I, O> SourceStream<O> of(
      Pipeline pipeline, String name, Source<I, ?> source, Codec<O> codec) {
    Function<I, O> convert = SwiftPassthrough.conversion(name, source.codec(), codec);
    StepBuilder step = pipeline.graph.add(name, StepKind.SOURCE);
    step.passthrough();
    return SwiftOrderedSource.add(
        pipeline, step, source, codec, (context, out) -> record -> out.emit(convert.apply(record)));
  }
}
