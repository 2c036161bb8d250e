package dev.apus.internal.step;

import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Step;

/** A step's records, and the head's port whose watermark they follow. */
record Tap(Step step, PortOutput output, int headPort) {
  Records records() {
    return output.records;
  }

  /** What comes of dead letters is not, since their wording may differ when they are made again. */
  boolean isDigestible(Graph graph) {
    return !graph.followsDeadLetters(step) && !output.port.name().equals(Step.DEAD_LETTERS);
  }
}
