package dev.apus.internal.protocol.coordinator;

import dev.apus.Job;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.protocol.manifest.JobLayout;
import java.util.Optional;

/**
 * What the coordinator tells the nodes about their job.
 *
 * @param layout absent until the pipeline has been accepted
 * @param isWhole whether the status has the part of every subtask that is able to give one
 */
public record JobUpdate(
    Optional<JobLayout> layout,
    JobFigures status,
    boolean isWhole,
    Optional<Job.Outcome> outcome,
    Optional<FailureReport> failure) {
  public static final JobUpdate NONE =
      new JobUpdate(Optional.empty(), JobFigures.NONE, false, Optional.empty(), Optional.empty());
}
