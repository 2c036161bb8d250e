package dev.apus.internal.source;

import dev.apus.connector.Source;
import dev.apus.internal.graph.PartitionState;

/** One partition while a subtask reads it. Only its state is stored. */
public final class Partition {
  final String name;
  PartitionState state;

  /** Its place among those that are ready: by event time, and then by who has waited longest. */
  long rank;

  long turn;

  int readsInTurn;
  long pollAt;
  boolean hasMore = true;
  boolean idle;
  long sizeToCatchUp;

  /** When it last gave a record, and its greatest time as of then. */
  long activeAt;

  long latestWhenActive;

  /** When its greatest time last rose, or it was first seen. */
  long movedAt;

  /** What it adds to the subtask's extent. */
  Source.Extent extent = new Source.Extent(0, 0);

  Partition(String name, PartitionState state, long now) {
    this.name = name;
    this.state = state;
    rank = state.latest();
    activeAt = now;
    movedAt = now;
    latestWhenActive = state.latest();
  }
}
