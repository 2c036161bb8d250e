package dev.apus.internal.graph;

import static java.util.Objects.requireNonNull;

import dev.apus.Pipeline;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens a pipeline to other packages of the runtime, so that its public API need not. */
public final class Graphs {
  private static volatile @Nullable Function<Pipeline, Graph> builder;

  private Graphs() {}

  /** Called when {@link Pipeline} is initialised, and so before there is any to ask about. */
  public static void buildWith(Function<Pipeline, Graph> build) {
    builder = build;
  }

  public static Graph of(Pipeline pipeline) {
    return requireNonNull(builder).apply(pipeline);
  }
}
