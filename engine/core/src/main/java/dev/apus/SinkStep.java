package dev.apus;

import dev.apus.internal.model.builder.StepBuilder;

/** The options of a sink in a pipeline. */
public final class SinkStep {
  final StepBuilder step;

  SinkStep(StepBuilder step) {
    this.step = step;
  }

  /** See {@link Computation#parallelism}. */
  public SinkStep parallelism(int subtasks) {
    step.parallelism(subtasks);
    return this;
  }
}
