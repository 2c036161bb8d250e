package dev.apus.internal.model.plan;

/** What a generation does with a stream that the user has neither keyed nor rebalanced. */
public enum Forwarding {
  /** A step has as many subtasks as those that feed it, and each sender has one receiver. */
  IN_ORDER,
  /**
   * Most steps have the job's parallelism, and a stream between unequal steps is rebalanced. A
   * generation that a manifest of format 1 describes was laid out so, and must be replayed so.
   */
  SPREADING
}
