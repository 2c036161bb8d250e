package dev.apus.internal.protocol.coordinator;

import dev.apus.Job;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.EditLog;
import dev.apus.internal.protocol.manifest.JobLayout;
import java.util.Optional;

/**
 * What the coordinator tells the nodes about their job. All of it is durable.
 *
 * @param layout absent until the pipeline has been accepted
 * @param isWhole whether the status has the part of every subtask that is able to give one
 * @param isVacant whether no node runs the job, though some have it open
 * @param failsOnly the digest of a build that could not take over, if the failure is no other's
 */
public record JobUpdate(
    Optional<JobLayout> layout,
    Deployment deployment,
    EditLog.Summary edits,
    JobFigures status,
    boolean isWhole,
    boolean isVacant,
    Optional<Job.Outcome> outcome,
    Optional<FailureReport> failure,
    Optional<String> failsOnly) {
  public static final JobUpdate NONE =
      new JobUpdate(
          Optional.empty(),
          Deployment.NONE,
          EditLog.Summary.NONE,
          JobFigures.NONE,
          false,
          false,
          Optional.empty(),
          Optional.empty(),
          Optional.empty());

  public Optional<FailureReport> failureOf(Build build) {
    return failure.filter(any -> failsOnly.map(build.digest()::equals).orElse(true));
  }
}
