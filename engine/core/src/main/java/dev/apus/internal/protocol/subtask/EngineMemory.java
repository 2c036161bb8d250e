package dev.apus.internal.protocol.subtask;

import dev.apus.internal.execution.store.MemoryBudget;
import dev.apus.internal.sharding.ColumnPool;
import org.jspecify.annotations.Nullable;

/**
 * The heap that all the subtasks of an engine share, whichever jobs they are of.
 *
 * @param state beyond this, keyed state spills
 * @param lanes beyond this, subtasks wait until their output is acknowledged
 * @param columns null where batches may be encoded for another node
 */
public record EngineMemory(MemoryBudget state, MemoryBudget lanes, @Nullable ColumnPool columns) {
  private static final long MAX_IDLE_COLUMN_BYTES = 64 << 20;

  public static EngineMemory of(long stateBytes, long heapBytes, boolean isCluster) {
    long laneBytes = heapBytes / 8;
    return new EngineMemory(
        new MemoryBudget(stateBytes),
        new MemoryBudget(laneBytes),
        isCluster ? null : new ColumnPool(Math.min(MAX_IDLE_COLUMN_BYTES, laneBytes / 4)));
  }
}
