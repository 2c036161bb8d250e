package dev.apus.internal.model.plan;

import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepKind;
import java.util.List;
import java.util.Optional;

/**
 * What one subtask runs: a step, and the stateless Swift steps and the sink that are fused into it.
 *
 * @param steps the head first, and each after the one that feeds it
 */
public record Stage(Kind kind, int parallelism, List<Step> steps) {
  /** The kinds of subtask. All but a relay are origins, which have a ledger. */
  public enum Kind {
    SOURCE,
    /** A Swift map without state, which passes each lane on as it is. */
    RELAY,
    /** A Swift map that records the order of its input. */
    SWIFT,
    TRANSFORM,
    SINK
  }

  public Step head() {
    return steps.get(0);
  }

  /** Its head, if that is a sink, or else the sink that is fused into it. */
  public Optional<Step> sink() {
    return steps.stream().filter(step -> step.kind() == StepKind.SINK).findFirst();
  }

  public String name() {
    return head().name();
  }
}
