package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.ownership.ManifestOwner;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.Subtask;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.Member;
import dev.apus.internal.sharding.Placement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that run a job from one start of them all. It stands in for Pekko's membership and
 * sharding, and places shards by the production {@link Placement}.
 */
final class Cluster {
  private static final long TICK_MILLIS = 250;

  /** Where nothing is lost, ticks only have to keep the nodes from being forgotten. */
  private static final long CALM_TICK_MILLIS = 2000;

  final Simulation simulation;
  final World world;
  final Disk disk;

  /** What nodes join with, apart from those that a {@link Rollout} adds. */
  Graph graph;

  final Faults faults = new Faults(this);

  /** The oldest first. */
  private final List<SimulatedNode> members = new ArrayList<>();

  private final Map<String, SimulatedNode> homes = new TreeMap<>();

  /** The shards that each node which has been removed still takes for its own. */
  private final Map<SimulatedNode, Set<String>> removed = new LinkedHashMap<>();

  /** A member that the others cannot reach. */
  private @Nullable SimulatedNode isolated;

  private @Nullable Incarnation caller;
  private Directive.Phase wanted;
  private JobUpdate latest = JobUpdate.NONE;
  private Optional<FailureReport> failure = Optional.empty();
  private long tickedAt;
  private boolean isRunning = true;

  Cluster(Simulation simulation, World world, Disk disk, Graph graph, Directive.Phase wanted) {
    this.simulation = simulation;
    this.world = world;
    this.disk = disk;
    this.graph = graph;
    this.wanted = wanted;
  }

  void start(int nodes) {
    IntStream.range(0, nodes).forEach(unused -> join());
    tick();
    keepTicking();
  }

  /** Kills all members. A node that has been removed runs on, and now reaches nobody. */
  void halt() {
    isRunning = false;
    members.forEach(SimulatedNode::kill);
    removed.keySet().forEach(this::isolateView);
  }

  /** Ends in good order, so that steps close what they have opened. */
  void close() {
    graph.steps().forEach(step -> incarnationsOf(step.name()).forEach(Incarnation::stop));
    halt();
  }

  boolean isRunning() {
    return isRunning;
  }

  List<SimulatedNode> members() {
    return members;
  }

  Directive.Phase wanted() {
    return wanted;
  }

  void want(Directive.Phase phase) {
    wanted = phase;
    tick();
  }

  /** What the members have last heard from a coordinator that had the job running. */
  JobUpdate latest() {
    return latest;
  }

  /** As the coordinator would tell it now. */
  JobUpdate current() {
    EntityId id = EntityId.ofCoordinator(graph.name());
    return Optional.ofNullable(homes.get(id.shard()))
        .flatMap(home -> home.runningEntity(id))
        .map(entity -> ((ManifestOwner) ((OwnerEntity) entity).owner).update())
        .filter(update -> update.layout().isPresent())
        .filter(update -> update.outcome().isPresent() || latest.outcome().isEmpty())
        .orElse(latest);
  }

  Optional<FailureReport> failure() {
    return failure;
  }

  void hear(SimulatedNode node, JobUpdate update) {
    if (update.failsOnly().isPresent() && simulation.rollout.isUpgrading()) {
      update.failureOf(node.job.build).ifPresent(refusal -> world.soon(() -> retire(node)));
    } else {
      update.failureOf(node.job.build).ifPresent(cause -> fail(node, cause));
    }
    if (members.contains(node) && update.layout().isPresent() && latest.outcome().isEmpty()) {
      latest = update;
    }
  }

  /** What fails on a node that has been written off is no failure of the job. */
  void fail(SimulatedNode node, FailureReport cause) {
    if (members.contains(node) && failure.isEmpty()) {
      failure = Optional.of(cause);
    }
  }

  List<Incarnation> incarnationsOf(String stage) {
    return members.stream().flatMap(node -> node.incarnationsOf(stage).stream()).toList();
  }

  void runAs(Incarnation incarnation, Runnable action) {
    Incarnation outer = caller;
    caller = incarnation;
    try {
      action.run();
    } finally {
      caller = outer;
    }
  }

  /** The incarnation whose code is running. */
  Incarnation caller() {
    return requireNonNull(caller);
  }

  /** Where a node takes a shard to be. Null if it cannot find out. */
  @Nullable SimulatedNode homeOf(String shard, SimulatedNode asker) {
    Set<String> own = removed.get(asker);
    if (own != null) {
      return own.contains(shard) ? asker : null;
    }
    if (!homes.containsKey(shard) && !asker.equals(isolated)) {
      placement()
          .nodeFor(shard)
          .flatMap(name -> members.stream().filter(n -> n.member.address().equals(name)).findAny())
          .ifPresent(node -> homes.put(shard, node));
    }
    return homes.get(shard);
  }

  void transmit(SimulatedNode from, SimulatedNode to, Runnable delivery) {
    if (isConnected(from, to)) {
      world.transmit(() -> to.run(delivery));
    }
  }

  void sendOnLane(SimulatedNode from, LaneMessage message) {
    SimulatedNode to = homeOf(message.recipient().shard(), from);
    if (to != null && isConnected(from, to)) {
      world.transmitOnLane(
          () -> deliver(to, message.recipient(), subtask -> subtask.receive(message, world.now())));
    }
  }

  /** Hands something to a subtask wherever it is running, past the network. */
  void deliver(Address address, Consumer<Subtask> input) {
    Optional.ofNullable(homes.get(address.shard()))
        .ifPresent(home -> deliver(home, address, input));
  }

  /** Under a clock that stands still no tick is an event, or a day would be thousands of them. */
  void tickIfOverdue() {
    if (Math.abs(world.now() - tickedAt) >= CALM_TICK_MILLIS && !world.hasEventBy(world.now())) {
      tick();
    }
  }

  /** Stops a shard's entities. The next message to it finds it a node again. */
  void moveShard(String shard) {
    SimulatedNode home = homes.get(shard);
    if (home != null && isolated == null) {
      home.stopShard(shard);
      homes.remove(shard);
    }
  }

  void join() {
    join(graph);
  }

  void join(Graph build) {
    long uid = simulation.nextNode();
    members.add(new SimulatedNode(this, new Member("node-" + uid, uid), build));
    updateViews();
  }

  /** Has a member leave the cluster, unless that is divided just now. */
  void retire(SimulatedNode node) {
    if (isolated == null && members.contains(node)) {
      List.copyOf(homes.keySet()).stream()
          .filter(shard -> node.equals(homes.get(shard)))
          .forEach(this::moveShard);
      node.kill();
      members.remove(node);
      members.forEach(other -> other.membership.remove(node.member, /* wasLost= */ false));
      updateViews();
    }
  }

  void runWith(Graph build) {
    graph = build;
  }

  /** Cuts a member off from the others, or with null heals that. They all notice at once. */
  void isolate(@Nullable SimulatedNode node) {
    isolated = node;
    updateViews();
  }

  /** Writes the isolated member off. Its shards start anew elsewhere, whether or not it is dead. */
  void remove(SimulatedNode node) {
    Set<String> own = new HashSet<>(homes.keySet());
    homes.values().removeIf(node::equals);
    own.removeAll(homes.keySet());
    removed.put(node, own);
    simulation.ownership.writtenOff(node);
    members.remove(node);
    members.forEach(other -> other.membership.remove(node.member, /* wasLost= */ true));
    isolate(null);
  }

  /** Lets a node see that it reaches none of the others. */
  void isolateView(SimulatedNode node) {
    node.membership.update(
        Stream.concat(Stream.of(node), members.stream()).map(n -> n.member).distinct().toList(),
        members.stream()
            .filter(n -> !n.equals(node))
            .map(n -> n.member)
            .collect(Collectors.toSet()));
  }

  private void deliver(SimulatedNode node, Address address, Consumer<Subtask> input) {
    node.runningEntity(EntityId.ofSubtask(address))
        .flatMap(entity -> ((SlotEntity) entity).recipient())
        .ifPresent(incarnation -> incarnation.handle(input));
  }

  private boolean isConnected(SimulatedNode from, SimulatedNode to) {
    return from.equals(to) || (isReachable(from) && isReachable(to));
  }

  /** A frozen node's messages wait for it. */
  private boolean isReachable(SimulatedNode node) {
    return !removed.containsKey(node) && (!node.equals(isolated) || node.isFrozen());
  }

  private void updateViews() {
    List<Member> all = members.stream().map(node -> node.member).toList();
    for (SimulatedNode node : members) {
      if (!node.equals(isolated)) {
        node.membership.update(all, isolated == null ? Set.of() : Set.of(isolated.member));
      } else if (!node.isFrozen()) {
        isolateView(node);
      }
    }
  }

  private Placement placement() {
    Map<String, List<String>> shards = new TreeMap<>();
    members.forEach(node -> shards.put(node.member.address(), new ArrayList<>()));
    homes.forEach((shard, home) -> requireNonNull(shards.get(home.member.address())).add(shard));
    SimulatedNode oldest = members.get(members.get(0).equals(isolated) ? 1 : 0);
    return new Placement(shards, oldest.membership::hostsOf);
  }

  private void keepTicking() {
    if (isRunning && !world.isStill()) {
      boolean isSettled =
          !simulation.conditions.hasFaults()
              && !simulation.rollout.isUpgrading()
              && latest.layout().isPresent();
      long period = isSettled ? CALM_TICK_MILLIS : isAdmitting() ? 10 : TICK_MILLIS;
      world.at(
          world.now() + period,
          () -> {
            tick();
            keepTicking();
          });
    }
  }

  private boolean isAdmitting() {
    return members.stream().anyMatch(node -> !node.membership.isHostOf(graph.name()));
  }

  private void tick() {
    tickedAt = world.now();
    if (isRunning) {
      simulation.rollout.advance(this);
    }
    Stream.concat(members.stream(), removed.keySet().stream())
        .filter(node -> !node.isFrozen())
        .toList()
        .forEach(node -> node.run(node::tick));
    if (isRunning && members.size() > 1 && isolated == null) {
      new TreeSet<>(placement().misplaced()).forEach(this::moveShard);
    }
  }
}
