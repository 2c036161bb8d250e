package dev.apus.internal.drivers.cluster;

import dev.apus.ApusException;
import dev.apus.internal.drivers.actor.WireFormat;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.sharding.Membership;
import java.time.Duration;
import java.util.Map;

/** Gets this node a registration in the {@link Membership}, or says why it cannot have one. */
public final class Admission {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private Admission() {}

  public static void toEngine(Membership membership, Journal journal) {
    membership.apply(
        Membership.ENGINE,
        Map.of(
            "the format version",
            String.valueOf(WireFormat.VERSION),
            "the journal",
            journal instanceof SharedJournal shared
                ? "database " + shared.identity()
                : "a folder on " + membership.self().address()));
    await(membership, Membership.ENGINE);
    membership
        .silentOldest()
        .ifPresent(
            node -> {
              membership.deregister(Membership.ENGINE);
              throw new ApusException(
                  "The cluster's oldest node, %s, has no engine, so nothing can place subtasks. Start one there first, or set apus.sharding.role to a role of the nodes that have one."
                      .formatted(node));
            });
  }

  /** The stored deployment keeps the job's shards from this node, if another build is to run it. */
  public static void toJob(Membership membership, String job, Build build, Deployment stored) {
    membership.applyToJob(job, build.digest(), build.name());
    membership.noteInCharge(job, stored.build().digest(), stored.term());
    await(membership, job);
  }

  private static void await(Membership membership, String registration) {
    Membership.Decision[] verdict = new Membership.Decision[1];
    Futures.holdsWithin(
        () -> {
          verdict[0] = membership.decide(registration);
          return !(verdict[0] instanceof Membership.Decision.Awaiting);
        },
        PATIENCE);
    if (verdict[0] instanceof Membership.Decision.Admitted) {
      return;
    }
    membership.deregister(registration);
    if (verdict[0] instanceof Membership.Decision.Withdrawn) {
      throw new ApusException(
          "The engine was closed, or lost its cluster, while a job was starting.");
    }
    if (verdict[0] instanceof Membership.Decision.Refused refused) {
      throw new ApusException(
          "This node cannot work with %s: %s. Give all nodes one database and one format of Apus."
              .formatted(refused.node(), String.join("; ", refused.differences())));
    }
    throw new ApusException(
        "Node %s has not answered in time. Check that it is running, and try again."
            .formatted(((Membership.Decision.Awaiting) verdict[0]).node()));
  }
}
