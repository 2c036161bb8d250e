package dev.apus.internal.sharding;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One node's knowledge of who runs what. Any thread may use it.
 *
 * <p>A node applies for a registration, and decides only when every member has answered that
 * application. So of two that apply at once, at least one sees the other, and nodes whose
 * fingerprints differ are never both registered.
 */
public final class Membership {
  /** The registration of the engine itself. No job has this name. */
  public static final String ENGINE = "";

  /** Follows a job's name, in that of the registration which holds its {@link NodeBuild}. */
  private static final String BUILD = "/build";

  /** Where an application stands. */
  public sealed interface Decision {
    record Admitted() implements Decision {}

    record Withdrawn() implements Decision {}

    record Awaiting(String node) implements Decision {}

    record Refused(String node, List<String> differences) implements Decision {}
  }

  /** What is known of another node. A serial of 0 means that it has said nothing. */
  private static final class KnownNode {
    long serial;
    long acknowledged;
    Map<String, Registration> registrations = Map.of();
  }

  private final Member self;
  private final Map<String, Registration> registrations = new HashMap<>();
  private final Map<Member, KnownNode> peers = new HashMap<>();
  private List<Member> members = List.of();
  private Set<Member> unreachable = Set.of();
  private long serial = 1;
  private int losses;

  public Membership(Member self) {
    this.self = self;
  }

  public Member self() {
    return self;
  }

  public synchronized void apply(String name, Map<String, String> fingerprint) {
    change(name, new Registration(Registration.Standing.APPLYING, fingerprint, Map.of()));
  }

  /** Nodes of any builds may share a job. Its coordinator decides which of them runs it. */
  public synchronized void applyToJob(String job, String digest, String name) {
    setBuild(job, new NodeBuild(digest, name, false, "", 0));
    apply(job, Map.of());
  }

  /** Passes on which build is in charge of a job, unless a later one is known to be. */
  public synchronized void noteInCharge(String job, String digest, long term) {
    NodeBuild own = buildOf(self, job);
    if (registrations.containsKey(job) && term > own.term()) {
      setBuild(job, own.knowing(digest, term));
    }
  }

  /** Registers this node if it can. After a refusal the caller deregisters. */
  public synchronized Decision decide(String name) {
    Registration own = registrations.get(name);
    if (own == null) {
      return new Decision.Withdrawn();
    }
    Decision verdict =
        members.contains(self) ? new Decision.Admitted() : new Decision.Awaiting(self.address());
    for (Member other : others()) {
      Registration registration = peer(other).registrations.get(name);
      List<String> differences =
          registration == null ? List.of() : own.differencesFrom(registration);
      if (peer(other).acknowledged < serial) {
        verdict = new Decision.Awaiting(other.address());
      } else if (registration != null && !differences.isEmpty()) {
        if (registration.stage() != Registration.Standing.APPLYING || other.uid() < self.uid()) {
          return new Decision.Refused(other.address(), differences);
        }
        // It gives way if it has seen this application, and may be registered already if not.
        verdict = new Decision.Awaiting(other.address());
      }
    }
    if (verdict instanceof Decision.Admitted) {
      change(
          name,
          new Registration(Registration.Standing.REGISTERED, own.fingerprint(), own.subtasks()));
    }
    return verdict;
  }

  /** Says how many subtasks each computation of a job has. */
  public synchronized void describe(String job, Map<String, Integer> subtasks) {
    Registration own = registrations.get(job);
    if (own != null && !own.subtasks().equals(subtasks)) {
      change(job, new Registration(own.stage(), own.fingerprint(), subtasks));
    }
  }

  public synchronized void beginLeaving(String job) {
    Registration own = registrations.get(job);
    if (own != null && own.stage() == Registration.Standing.REGISTERED) {
      change(
          job, new Registration(Registration.Standing.LEAVING, own.fingerprint(), own.subtasks()));
    }
  }

  public synchronized void deregister(String name) {
    registrations.remove(name + BUILD);
    serial += registrations.remove(name) == null ? 0 : 1;
  }

  public synchronized boolean isHostOf(String job) {
    return stageOf(self, job).filter(stage -> stage != Registration.Standing.APPLYING).isPresent();
  }

  public synchronized JobNodes nodesOf(String job) {
    return new JobNodes(
        self,
        members.stream()
            .filter(member -> registrationsOf(member).containsKey(job))
            .map(
                member ->
                    new JobNodes.Participant(
                        member,
                        requireNonNull(registrationsOf(member).get(job)),
                        buildOf(member, job),
                        !unreachable.contains(member),
                        !stageOf(member, ENGINE)
                            .equals(Optional.of(Registration.Standing.LEAVING))))
            .toList());
  }

  /** Says whether this node reaches the journal. If not, its shards go to any that does. */
  public synchronized void setFit(boolean isFit) {
    Registration own = registrations.get(ENGINE);
    Registration.Standing stage =
        isFit ? Registration.Standing.REGISTERED : Registration.Standing.LEAVING;
    if (own != null && own.stage() != stage) {
      change(ENGINE, new Registration(stage, own.fingerprint(), own.subtasks()));
    }
  }

  /** Whether all members know this node's registrations, and have told theirs since. */
  public synchronized boolean isHeard() {
    return unaware().isEmpty();
  }

  /** The nodes of this cluster, with any that has spoken before gossip told of it. */
  public synchronized List<Member> known() {
    return Stream.of(List.of(self), members, peers.keySet()).flatMap(Collection::stream).toList();
  }

  public synchronized boolean reachesAll() {
    return unreachable.isEmpty();
  }

  /**
   * As {@link #reachesAll}, and there still is a member at each of these addresses. One that has
   * said nothing does not count, since it may have just taken the address of a lost one.
   */
  synchronized boolean reachesAllOf(List<String> addresses) {
    return reachesAll()
        && members.stream()
            .filter(member -> member.equals(self) || peer(member).serial > 0)
            .map(Member::address)
            .toList()
            .containsAll(addresses);
  }

  /** How many members were removed without having left. Each may still have had a write to make. */
  public synchronized int losses() {
    return losses;
  }

  /** The oldest member, if it does not run Apus. Cluster Sharding needs it to. */
  public synchronized Optional<String> silentOldest() {
    return members.stream()
        .findFirst()
        .filter(oldest -> !oldest.equals(self) && peer(oldest).serial == 0)
        .map(Member::address);
  }

  public JobHosts hostsOf(String job) {
    return nodesOf(job).hosts();
  }

  /** Takes the cluster's members, the oldest first; there are none before this node has joined. */
  public synchronized void update(List<Member> members, Set<Member> unreachable) {
    this.members = members;
    this.unreachable = unreachable;
  }

  public synchronized void remove(Member member, boolean wasLost) {
    peers.remove(member);
    losses += wasLost ? 1 : 0;
  }

  synchronized long serial() {
    return serial;
  }

  /** The members that have yet to acknowledge this node's registrations. */
  public synchronized List<Member> unaware() {
    return others().stream().filter(other -> peer(other).acknowledged < serial).toList();
  }

  public synchronized MembershipUpdate updateFor(Member other, boolean asks) {
    return new MembershipUpdate(self, serial, peer(other).serial, asks, Map.copyOf(registrations));
  }

  public synchronized void hear(MembershipUpdate update) {
    KnownNode peer = peer(update.from());
    if (update.serial() >= peer.serial) {
      peer.serial = update.serial();
      peer.registrations = update.registrations();
      // A question goes to an address, and may be meant for the node that had this one before.
      if (!update.asks()) {
        peer.acknowledged = Math.max(peer.acknowledged, update.heard());
      }
    }
  }

  /** A member did not run Apus when it was asked. If it starts to, that will ask this node. */
  synchronized void hearNothing(Member other, long askedAtSerial) {
    peer(other).acknowledged = Math.max(peer(other).acknowledged, askedAtSerial);
  }

  private void change(String name, Registration registration) {
    registrations.put(name, registration);
    serial++;
  }

  private void setBuild(String job, NodeBuild build) {
    change(
        job + BUILD, new Registration(Registration.Standing.REGISTERED, build.items(), Map.of()));
  }

  private NodeBuild buildOf(Member member, String job) {
    Registration registration = registrationsOf(member).get(job + BUILD);
    return NodeBuild.from(registration == null ? Map.of() : registration.fingerprint());
  }

  private Optional<Registration.Standing> stageOf(Member member, String job) {
    return Optional.ofNullable(registrationsOf(member).get(job)).map(Registration::stage);
  }

  private Map<String, Registration> registrationsOf(Member member) {
    return member.equals(self) ? registrations : peer(member).registrations;
  }

  private List<Member> others() {
    return members.stream().filter(member -> !member.equals(self)).toList();
  }

  private KnownNode peer(Member member) {
    return peers.computeIfAbsent(member, unused -> new KnownNode());
  }
}
