package dev.apus.internal.protocol.coordinator;

import dev.apus.ApusException;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.manifest.StartPlan;
import dev.apus.internal.sharding.JobNodes;
import java.util.Optional;

/**
 * Decides whether a coordinator may run a stored job with its node's build.
 *
 * @param isUnderWay whether nodes have seen the job run under an earlier coordinator
 */
record Succession(Graph graph, Build own, boolean isUnderWay) {
  /**
   * The job with this build in charge. Empty if the coordinator is to wait for another build.
   *
   * @param isAsked whether a user has asked for this build, which may then be an earlier one
   */
  Optional<Manifest> takeCharge(Manifest stored, JobNodes nodes, boolean isAsked) {
    Deployment deployment = stored.deployment();
    if (!deployment.isOf(own) && nodes.include(deployment.build().digest())) {
      return Optional.empty();
    }
    Deployment taken = deployment.givenTo(own);
    if (!isUnderWay) {
      return Optional.of(stored.with(taken.withoutSwitch()));
    }
    if (deployment.isOf(own)) {
      return Optional.of(stored);
    }
    if (nodes.isLeaving() || isOver(stored)) {
      return Optional.empty();
    }
    if (deployment.isWrittenBy(own)) {
      // The next build was lost before it had a generation.
      return Optional.of(stored.with(taken.withoutSwitch())).filter(this::fits);
    }
    if (deployment.hasReplaced(own) && !isAsked) {
      return Optional.empty();
    }
    return Optional.of(stored.with(taken.switchingTo(own, 0))).filter(this::fits);
  }

  /** Whether the job has ended, and was not just drained for a switch. */
  boolean isOver(Manifest stored) {
    return isUnderWay
        && stored.status() != Manifest.Status.RUNNING
        && !stored.deployment().isSwitching();
  }

  private boolean fits(Manifest job) {
    try {
      StartPlan.of(graph, job, isUnderWay);
      return true;
    } catch (ApusException needsTheOtherBuild) {
      return false;
    }
  }
}
