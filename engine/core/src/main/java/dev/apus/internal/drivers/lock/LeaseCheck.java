package dev.apus.internal.drivers.lock;

import dev.apus.internal.persistence.SharedJournal.Lease;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Whether a node may run a job, by what it sees of the leases on that job over a few seconds. */
final class LeaseCheck {
  static final Duration LAPSE = Duration.ofSeconds(5);

  /** After an outage of the database every lease is old, until its holder has reconnected. */
  private static final Duration LEAST_WATCH = Duration.ofSeconds(2);

  /** One may have been on its way when its holder died, or gave the job up. */
  private static final int RENEWALS_AS_PROOF = 2;

  private final Map<String, Set<Instant>> seen = new HashMap<>();

  /**
   * Takes one look.
   *
   * @param peers the nodes of this one's cluster, which share a job
   * @param watched the time since the first look
   */
  boolean allows(List<Lease> leases, Set<String> peers, Duration watched) {
    if (leases.isEmpty() || leases.stream().map(Lease::node).anyMatch(peers::contains)) {
      return true;
    }
    for (Lease lease : leases) {
      seen.computeIfAbsent(lease.node(), node -> new HashSet<>()).add(lease.renewedAt());
    }
    return watched.compareTo(LEAST_WATCH) >= 0
        && leases.stream().allMatch(lease -> lease.age().compareTo(LAPSE) >= 0);
  }

  /** A node outside this cluster that has been seen to keep its lease. */
  Optional<String> liveOwner() {
    return seen.entrySet().stream()
        .filter(node -> node.getValue().size() > RENEWALS_AS_PROOF)
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
