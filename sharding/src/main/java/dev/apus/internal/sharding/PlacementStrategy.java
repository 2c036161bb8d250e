package dev.apus.internal.sharding;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import org.apache.pekko.dispatch.Futures;
import scala.collection.immutable.IndexedSeq;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;

/** Gives Cluster Sharding the decisions of {@link Placement}. It runs on the oldest node. */
final class PlacementStrategy extends ShardCoordinator.AbstractShardAllocationStrategy {
  private final Membership membership;

  PlacementStrategy(Membership membership) {
    this.membership = membership;
  }

  /** A shard that nobody hosts goes to whoever asks, and moves on once somebody does. */
  @Override
  public Future<ActorRef> allocateShard(
      ActorRef requester, String shard, Map<ActorRef, IndexedSeq<String>> regions) {
    Optional<String> node = placement(regions).nodeFor(shard);
    return Futures.successful(
        regions.keySet().stream()
            .filter(region -> node.equals(Optional.of(nodeOf(region))))
            .findFirst()
            .orElse(requester));
  }

  /**
   * A hand-over needs an answer from every region. That of a removed node is listed a little
   * longer, and a hand-over from it would hold its shards back until the time-out.
   */
  @Override
  public Future<Set<String>> rebalance(
      Map<ActorRef, IndexedSeq<String>> regions, Set<String> moving) {
    boolean mayMove =
        regions.size() > 1
            && moving.isEmpty()
            && membership.reachesAllOf(regions.keySet().stream().map(this::nodeOf).toList());
    return Futures.successful(mayMove ? placement(regions).misplaced() : Set.of());
  }

  private Placement placement(Map<ActorRef, IndexedSeq<String>> regions) {
    Map<String, List<String>> shards = new HashMap<>();
    regions.forEach((region, own) -> shards.put(nodeOf(region), CollectionConverters.asJava(own)));
    return new Placement(shards, membership::hostsOf);
  }

  private String nodeOf(ActorRef region) {
    return region.path().address().hasLocalScope()
        ? membership.self().address()
        : Member.addressOf(region.path().address());
  }
}
