package dev.apus.internal.model.graph;

/** What a user asked a step to be. The manifest stores these by name. */
public enum StepKind {
  SOURCE,
  SWIFT_MAP,
  TRANSFORM,
  SINK;

  public boolean isSwift() {
    return this == SOURCE || this == SWIFT_MAP;
  }
}
