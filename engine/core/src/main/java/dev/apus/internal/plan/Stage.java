package dev.apus.internal.plan;

import dev.apus.internal.graph.Step;
import java.util.List;

/**
 * What one subtask runs: a step, and the stateless Swift steps that are fused into it.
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

  public String name() {
    return head().name();
  }
}
