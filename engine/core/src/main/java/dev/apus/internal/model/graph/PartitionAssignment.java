package dev.apus.internal.model.graph;

import dev.apus.connector.SourceContext;
import java.util.List;

/**
 * Which subtask of a source reads which partition. A hash spreads many partitions well and a few
 * badly, so the largest are assigned in turn. The manifest holds the assignment, and it never
 * changes.
 *
 * @param groups the deciding parts of those partitions' names, the largest first
 */
public record PartitionAssignment(List<String> groups) {
  public static final int MAX_PARTITIONS = 64;
  public static final PartitionAssignment NONE = new PartitionAssignment(List.of());

  public static PartitionAssignment of(List<String> largestFirst) {
    return new PartitionAssignment(
        largestFirst.stream()
            .map(PartitionAssignment::groupOf)
            .distinct()
            .limit(MAX_PARTITIONS)
            .toList());
  }

  /** Java defines a string's hash, so this is stable. */
  public int ownerOf(String partition, int parallelism) {
    String group = groupOf(partition);
    int turn = groups.indexOf(group);
    return Math.floorMod(turn >= 0 ? turn : group.hashCode(), parallelism);
  }

  private static String groupOf(String partition) {
    return partition.substring(Math.max(0, partition.lastIndexOf(SourceContext.TAG)));
  }
}
