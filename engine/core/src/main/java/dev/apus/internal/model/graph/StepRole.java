package dev.apus.internal.model.graph;

/** Whose code a step runs. */
public enum StepRole {
  USER,

  /** A window, or a join in event time. */
  WINDOW,

  /** An operator on tables. */
  TABLE,

  /** Its first input is a stream, which waits for the table that is its second. */
  LOOK_UP;

  /** No other Swift step may. */
  public boolean emitsFromTimers() {
    return this == WINDOW || this == TABLE;
  }
}
