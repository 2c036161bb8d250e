package dev.apus.internal.sharding;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.ActorIdentity;
import org.apache.pekko.actor.ActorSelection;
import org.apache.pekko.actor.Identify;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.UniqueAddress;
import org.slf4j.LoggerFactory;

/** Keeps a {@link Membership} current: from the cluster's events, and by talking to its peers. */
final class MembershipActor extends AbstractActorWithTimers {
  static final String NAME = "apus-roster";

  private static final Duration TICK = Duration.ofMillis(100);

  /** Such a member has handed everything over, or may never answer again. */
  private static final Set<MemberStatus> GONE = Set.of(MemberStatus.exiting(), MemberStatus.down());

  private enum Tick {
    INSTANCE
  }

  private final Membership membership;
  private final int fragmentBytes;
  private final Optional<String> role;
  private final Cluster cluster = Cluster.get(getContext().getSystem());
  private final FragmentAssembler assembler = new FragmentAssembler();
  private final Map<Member, org.apache.pekko.actor.Address> addresses = new LinkedHashMap<>();

  /** A question is repeated at every tick, and so may its damage be. */
  private boolean hasWarned;

  MembershipActor(Membership membership, int fragmentBytes, Optional<String> role) {
    this.membership = membership;
    this.fragmentBytes = fragmentBytes;
    this.role = role;
  }

  static Member memberAt(UniqueAddress address) {
    return new Member(Member.addressOf(address.address()), address.longUid());
  }

  @Override
  public void preStart() {
    cluster.subscribe(
        getSelf(), ClusterEvent.MemberEvent.class, ClusterEvent.ReachabilityEvent.class);
    getTimers().startTimerWithFixedDelay(Tick.INSTANCE, Tick.INSTANCE, TICK);
  }

  @Override
  public Receive createReceive() {
    return receiveBuilder()
        .matchEquals(Tick.INSTANCE, tick -> membership.unaware().forEach(this::ask))
        .match(Fragment.class, fragment -> assembler.add(fragment).ifPresent(this::hear))
        .match(ActorIdentity.class, this::hear)
        .match(ClusterEvent.CurrentClusterState.class, this::hear)
        .match(ClusterEvent.ClusterDomainEvent.class, this::hear)
        .build();
  }

  private void ask(Member other) {
    ActorSelection peer = getContext().actorSelection(addresses.get(other) + "/system/" + NAME);
    MembershipUpdate update = membership.updateFor(other, true);
    Fragment.split(
        MembershipFormat.encode(update), fragmentBytes, fragment -> peer.tell(fragment, getSelf()));
    peer.tell(new Identify(questionTo(other, update.serial())), getSelf());
  }

  private static String questionTo(Member other, long serial) {
    return other.uid() + " " + serial;
  }

  private void hear(byte[] message) {
    MembershipUpdate update;
    try {
      update = MembershipFormat.decode(message);
    } catch (IllegalArgumentException damaged) {
      if (!hasWarned) {
        LoggerFactory.getLogger(MembershipActor.class)
            .warn(
                "{} It came from {}, and is dropped.",
                damaged.getMessage(),
                getSender().path().address());
      }
      hasWarned = true;
      return;
    }
    membership.hear(update);
    if (update.asks()) {
      byte[] answer = MembershipFormat.encode(membership.updateFor(update.from(), false));
      Fragment.split(answer, fragmentBytes, fragment -> getSender().tell(fragment, getSelf()));
    }
  }

  /** The answer to a question about earlier registrations no longer counts. */
  private void hear(ActorIdentity identity) {
    if (identity.getActorRef().isEmpty()) {
      long serial = membership.serial();
      addresses.keySet().stream()
          .filter(member -> questionTo(member, serial).equals(identity.correlationId()))
          .forEach(member -> membership.hearNothing(member, serial));
    }
  }

  /** Events come one by one, so the membership is given a whole state instead. */
  private void hear(ClusterEvent.ClusterDomainEvent event) {
    if (event instanceof ClusterEvent.MemberRemoved removed) {
      membership.remove(
          memberAt(removed.member().uniqueAddress()),
          removed.previousStatus().equals(MemberStatus.down()));
    }
    cluster.sendCurrentClusterState(getSelf());
  }

  private void hear(ClusterEvent.CurrentClusterState state) {
    addresses.clear();
    StreamSupport.stream(state.getMembers().spliterator(), false)
        .filter(member -> !GONE.contains(member.status()))
        .filter(member -> role.map(member::hasRole).orElse(true))
        .sorted(org.apache.pekko.cluster.Member.ageOrdering())
        .forEach(member -> addresses.put(memberAt(member.uniqueAddress()), member.address()));
    membership.update(
        List.copyOf(addresses.keySet()),
        state.getUnreachable().stream()
            .map(member -> memberAt(member.uniqueAddress()))
            .collect(Collectors.toSet()));
  }
}
