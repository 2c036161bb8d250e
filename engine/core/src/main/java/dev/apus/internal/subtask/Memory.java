package dev.apus.internal.subtask;

import dev.apus.internal.sharding.ColumnPool;
import dev.apus.internal.store.Budget;
import org.jspecify.annotations.Nullable;

/**
 * The heap that all the subtasks of an engine share, whichever jobs they are of.
 *
 * @param state beyond this, keyed state spills
 * @param lanes beyond this, subtasks wait until their output is acknowledged
 * @param columns null where batches may be encoded for another node
 */
public record Memory(Budget state, Budget lanes, @Nullable ColumnPool columns) {
  private static final long MAX_IDLE_COLUMN_BYTES = 64 << 20;

  public static Memory of(long stateBytes, long heapBytes, boolean isCluster) {
    long laneBytes = heapBytes / 8;
    return new Memory(
        new Budget(stateBytes),
        new Budget(laneBytes),
        isCluster ? null : new ColumnPool(Math.min(MAX_IDLE_COLUMN_BYTES, laneBytes / 4)));
  }
}
