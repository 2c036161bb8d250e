package dev.apus.internal.model.graph;

/**
 * One output of one step, as part of another's input.
 *
 * @param graph tells the pipeline that it is in from all others
 */
public record StreamRef(Object graph, String step, String output, Routing routing) {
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
