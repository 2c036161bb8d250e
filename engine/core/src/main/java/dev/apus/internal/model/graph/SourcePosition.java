package dev.apus.internal.model.graph;

import java.util.Comparator;

/** Where in its source a record came from. The partition is empty if no source read it. */
public record SourcePosition(String partition, long offset) implements Comparable<SourcePosition> {
  private static final Comparator<SourcePosition> ORDER =
      Comparator.comparing(SourcePosition::partition).thenComparingLong(SourcePosition::offset);

  @Override
  public int compareTo(SourcePosition other) {
    return ORDER.compare(this, other);
  }
}
