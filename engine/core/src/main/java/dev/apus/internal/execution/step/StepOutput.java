package dev.apus.internal.execution.step;

import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;

/** A step's records, and the head's port whose watermark they follow. */
record StepOutput(Step step, PortOutput output, int headPort) {
  RecordColumns records() {
    return output.records;
  }

  /** What comes of dead letters is not, since their wording may differ when they are made again. */
  boolean isDigestible(Graph graph) {
    return !graph.followsDeadLetters(step) && !output.port.name().equals(Step.DEAD_LETTERS);
  }
}
