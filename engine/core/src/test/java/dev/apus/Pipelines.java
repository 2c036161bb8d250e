package dev.apus;

import dev.apus.internal.graph.Graph;

/** Opens a pipeline to the simulator, which stands in for the engine. */
public final class Pipelines {
  private Pipelines() {}

  public static Graph graphOf(Pipeline pipeline) {
    return pipeline.build();
  }
}
