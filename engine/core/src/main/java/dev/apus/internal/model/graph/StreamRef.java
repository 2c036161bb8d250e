package dev.apus.internal.model.graph;

import dev.apus.internal.model.builder.GraphBuilder;

/** One output of one step, as part of another's input. */
public record StreamRef(GraphBuilder graph, String step, String output, Routing routing) {
  /** The output that it comes from, whatever its routing. */
  public String stream() {
    return streamOf(step, output);
  }

  static String streamOf(String step, String output) {
    return step + "/" + output;
  }

  public StreamRef routed(Routing routing) {
    return new StreamRef(graph, step, output, routing);
  }
}
