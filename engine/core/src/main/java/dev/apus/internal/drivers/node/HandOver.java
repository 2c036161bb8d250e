package dev.apus.internal.drivers.node;

import dev.apus.internal.drivers.actor.HostedJob;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.sharding.Membership;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Moves a job's subtasks from this node to the others that run it. */
record HandOver(NodeContext nodeContext, String job, HostedJob hosted) {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final Duration PACKING_PATIENCE = Duration.ofMillis(700);

  /**
   * Blocks, and returns whether another node may go on with the job. Of nodes that all leave at
   * once, at least one sees that it has no successor.
   */
  boolean attempt(BooleanSupplier jobIsOver) {
    Membership membership = nodeContext.membership;
    if (membership.hasSuccessor(job)) {
      Futures.endsWithin(
          nodeContext.prepareHandOver(job, PACKING_PATIENCE.multipliedBy(3)), PACKING_PATIENCE);
    }
    membership.beginLeaving(job);
    Futures.holdsWithin(() -> jobIsOver.getAsBoolean() || isSettled(membership), PATIENCE);
    return membership.mayHaveSuccessor(job);
  }

  private boolean isSettled(Membership membership) {
    return membership.isHeard()
        && (membership.hasSuccessor(job) ? hosted.isVacant() : !membership.mayHaveSuccessor(job));
  }
}
