package dev.apus.internal.drivers.node;

import dev.apus.internal.drivers.actor.HostedJob;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.sharding.JobNodes;
import dev.apus.internal.sharding.NodeBuild;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Leaves a job to the other nodes: to those of this build, or else to a build that stands by. */
record HandOver(NodeContext nodeContext, HostedJob hosted, JobControl control) {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final Duration PACKING_PATIENCE = Duration.ofMillis(700);

  /** A drain takes as long as it takes. Closing the job gives it up if it is stuck. */
  private static final Duration DRAIN_PATIENCE = Duration.ofDays(1);

  /**
   * Blocks, and returns whether another node may go on with the job. Of nodes that all leave at
   * once, at least one sees that it has no successor.
   */
  boolean attempt(BooleanSupplier jobIsOver) {
    String job = hosted.local.graph.name();
    if (nodes().hasSuccessor()) {
      Futures.endsWithin(
          nodeContext.prepareHandOver(job, PACKING_PATIENCE.multipliedBy(3)), PACKING_PATIENCE);
    }
    nodeContext.membership.beginLeaving(job);
    Futures.holdsWithin(() -> jobIsOver.getAsBoolean() || isSettled(), PATIENCE);
    if (isLastInCharge()) {
      nodes().nextBuild().ifPresent(next -> giveTo(next, jobIsOver));
    }
    return !isLastInCharge();
  }

  private void giveTo(NodeBuild next, BooleanSupplier jobIsOver) {
    CompletableFuture<Void> request = control.upgrade(new Build(next.digest(), next.name()));
    Futures.holdsWithin(
        () -> request.isDone() || !control.isInCharge() || !nodes().include(next.digest()),
        DRAIN_PATIENCE);
    request.cancel(false);
    Futures.holdsWithin(
        () -> jobIsOver.getAsBoolean() || (isSettled() && !isBeginning(next)), PATIENCE);
  }

  /**
   * This node is likely the oldest, so its leaving moves the coordinator of all shards. That would
   * hold the next build up, just while results wait for it.
   */
  private boolean isBeginning(NodeBuild next) {
    JobUpdate latest = control.latest();
    return !control.isInCharge()
        && nodes().include(next.digest())
        && (latest.deployment().isSwitching() || !latest.isWhole());
  }

  private boolean isLastInCharge() {
    return control.isInCharge() && !nodes().mayHaveSuccessor();
  }

  private boolean isSettled() {
    JobNodes nodes = nodes();
    boolean hasTaker = control.isInCharge() ? nodes.hasSuccessor() : nodes.hasOthers();
    return nodeContext.membership.isHeard()
        && (hasTaker ? hosted.isVacant() : !nodes.mayHaveSuccessor());
  }

  private JobNodes nodes() {
    return hosted.local.nodes();
  }
}
