package dev.apus.internal.protocol.coordinator;

import dev.apus.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The part of a job's status that each node knows for itself. */
public record NodeView(
    Optional<String> outage,
    List<JobStatus.Node> nodes,
    List<String> notices,
    Optional<Instant> lastBackup) {
  static final NodeView NONE =
      new NodeView(Optional.empty(), List.of(), List.of(), Optional.empty());
}
