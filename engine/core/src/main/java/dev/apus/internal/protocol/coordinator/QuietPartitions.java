package dev.apus.internal.protocol.coordinator;

import dev.apus.JobStatus.QuietPartition;
import dev.apus.internal.execution.source.PartitionTime;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the partitions that hold a watermark back while the others that it follows go on. */
final class QuietPartitions {
  private static final long PATIENCE_MILLIS = 30_000;

  private record Sighting(String source, PartitionTime time) {}

  private QuietPartitions() {}

  static List<QuietPartition> in(Graph graph, Collection<SubtaskReport> reports) {
    List<Sighting> all = reports.stream().flatMap(QuietPartitions::sightingsIn).toList();
    return all.stream()
        .map(Sighting::source)
        .distinct()
        .sorted()
        .map(source -> all.stream().filter(one -> meet(graph, source, one.source)).toList())
        .flatMap(together -> holderAmong(together).stream())
        .distinct()
        .toList();
  }

  private static Stream<Sighting> sightingsIn(SubtaskReport report) {
    return report.figures().partitionTimes().stream()
        .filter(time -> time.obstacle().isEmpty())
        .map(time -> new Sighting(report.from().computation(), time));
  }

  private static Optional<QuietPartition> holderAmong(List<Sighting> sightings) {
    return sightings.stream()
        .min(
            Comparator.comparingLong((Sighting one) -> one.time.watermark())
                .thenComparingLong(one -> one.time.movedAt())
                .thenComparing(one -> one.time.label()))
        .filter(slowest -> slowest.time.isAwaited())
        .filter(slowest -> sightings.stream().anyMatch(one -> hasLeft(one.time, slowest.time)))
        .map(
            slowest ->
                new QuietPartition(
                    slowest.source,
                    slowest.time.label(),
                    Instant.ofEpochMilli(slowest.time.movedAt())));
  }

  private static boolean hasLeft(PartitionTime other, PartitionTime slowest) {
    return other.watermark() > slowest.watermark()
        && other.movedAt() - slowest.movedAt() >= PATIENCE_MILLIS;
  }

  private static boolean meet(Graph graph, String source, String other) {
    return graph.steps().stream()
        .anyMatch(
            step ->
                graph.isAtOrAfter(step, List.of(source))
                    && graph.isAtOrAfter(step, List.of(other)));
  }
}
