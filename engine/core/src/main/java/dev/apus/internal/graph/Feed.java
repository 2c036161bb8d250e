package dev.apus.internal.graph;

/** One output of one step, as part of another's input. */
public record Feed(GraphBuilder graph, String step, String output, Routing routing) {
  public Feed routed(Routing routing) {
    return new Feed(graph, step, output, routing);
  }
}
