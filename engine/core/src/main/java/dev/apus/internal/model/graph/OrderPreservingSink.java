package dev.apus.internal.model.graph;

/** A sink that has as many subtasks as the step that feeds it, so that records keep their order. */
public interface OrderPreservingSink {
  /**
   * Whether its writers are {@link PartitionAwareWriter}s that are told each record's source
   * partition.
   */
  boolean keepsPartitions();

  /** See {@link #keepsPartitions}. */
  interface PartitionAwareWriter {
    /** Is called before each record is written. */
    void comesFrom(String partition);
  }
}
