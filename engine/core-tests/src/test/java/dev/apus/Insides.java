package dev.apus;

import dev.apus.internal.drivers.node.Node;
import dev.apus.internal.model.graph.Graph;

/** Opens the insides of the public classes to tests in other packages. */
public final class Insides {
  private Insides() {}

  public static Node nodeOf(Engine engine) {
    return engine.node;
  }

  public static Graph graphOf(Pipeline pipeline) {
    return pipeline.build();
  }
}
