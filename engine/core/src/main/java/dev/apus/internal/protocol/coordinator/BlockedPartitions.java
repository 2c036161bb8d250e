package dev.apus.internal.protocol.coordinator;

import dev.apus.JobStatus.BlockedPartition;
import dev.apus.internal.execution.source.PartitionTime;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds the partitions whose sources cannot read on. */
final class BlockedPartitions {
  private BlockedPartitions() {}

  static List<BlockedPartition> in(Collection<SubtaskReport> reports, long now) {
    return reports.stream()
        .flatMap(report -> in(report, now))
        .sorted(
            Comparator.comparing(BlockedPartition::since)
                .thenComparing(BlockedPartition::partition))
        .toList();
  }

  /** What is in the way at a drain is left unread, however briefly it has been there. */
  private static Stream<BlockedPartition> in(SubtaskReport report, long now) {
    return report.figures().partitionTimes().stream()
        .filter(time -> time.obstacle().isPresent())
        .filter(
            time -> report.quiet() || now - time.movedAt() >= PartitionTime.BLOCKED_AFTER_MILLIS)
        .map(
            time ->
                new BlockedPartition(
                    report.from().computation(),
                    time.label(),
                    Instant.ofEpochMilli(time.movedAt()),
                    time.obstacle().orElseThrow()));
  }
}
