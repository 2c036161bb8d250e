package dev.apus.internal.sql.physical;

import java.util.List;

/** Rows of one layout, from one or more outputs of steps. */
public record Feed(List<Port> ports, RowLayout layout) {
  /** An output of a step, both by their index. */
  public record Port(int step, int output) {}
}
