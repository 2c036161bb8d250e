package dev.apus.internal.simulation;

import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.log.JobLogs;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.manifest.Renaming;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.JobWatcher;
import dev.apus.internal.protocol.ownership.LocalJob;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.Subtask;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.Member;
import dev.apus.internal.sharding.Membership;
import dev.apus.internal.sharding.MembershipUpdate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One life of one process: its view of the cluster, its entities, and its side of the job. */
final class SimulatedNode {
  private static final int CORES = 2;

  final Cluster cluster;
  final Member member;
  final Membership membership;
  final LocalJob job;
  final JobLogs<SimulatedLog> logs;
  final JobWatcher watcher;
  private final Map<EntityId, Addressee> entities = new LinkedHashMap<>();

  /** What has come since it was frozen. */
  private @Nullable List<Runnable> backlog;

  private boolean isAlive = true;
  private boolean isAdmitted;
  private boolean isAccepted;

  SimulatedNode(Cluster cluster, Member member, Graph pipeline) {
    this.cluster = cluster;
    this.member = member;
    World world = cluster.world;
    membership = new Membership(member);
    Optional<Manifest> stored = cluster.disk.manifestOf(pipeline.name());
    Graph graph =
        stored
            .map(job -> pipeline.withStoredLogNames(Renaming.storedLogNames(job, pipeline)))
            .orElse(pipeline);
    Build build = Build.of(pipeline, "");
    logs = new JobLogs<>(graph, build, spec -> new SimulatedLog(this, spec));
    job =
        new LocalJob(
            cluster.simulation.decorated(logs.connect(graph)),
            build,
            LogSpec.allOf(graph).values(),
            stored.isEmpty(),
            new LocalJob.Environment(
                membership,
                cluster.disk,
                /* isShared= */ true,
                world.pick(0, 1 << 20),
                CORES,
                world.random::nextLong));
    Addressee watching =
        new Addressee(this) {
          @Override
          void receive(ControlMessage message, Peer sender) {
            watcher.receive(message).ifPresent(SimulatedNode.this::hear);
          }
        };
    watcher = new JobWatcher(watching.peer(EntityId.ofCoordinator(graph.name())), job);
    membership.applyToJob(graph.name(), build.digest(), build.name());
    stored
        .map(Manifest::deployment)
        .ifPresent(
            last -> membership.noteInCharge(graph.name(), last.build().digest(), last.term()));
  }

  boolean isAlive() {
    return isAlive;
  }

  boolean isFrozen() {
    return backlog != null;
  }

  /** Whether it has seen the job run, so that the application could use it. */
  boolean isAccepted() {
    return isAccepted;
  }

  boolean isReady() {
    return isAlive && isAccepted && !isFrozen();
  }

  /** Does something in this process: now, once it thaws, or never. */
  void run(Runnable action) {
    if (backlog != null) {
      backlog.add(action);
    } else if (isAlive) {
      action.run();
    }
  }

  void freeze() {
    backlog = new ArrayList<>();
  }

  void thaw() {
    List<Runnable> waiting = backlog == null ? List.of() : backlog;
    backlog = null;
    // As events, since any of them may wait for one of the others.
    waiting.forEach(action -> cluster.world.at(cluster.world.now(), () -> run(action)));
  }

  /** Nothing is closed, as after {@code kill -9}. */
  void kill() {
    isAlive = false;
    backlog = null;
    logs.opened().forEach(log -> log.run(client -> client.abandon(log.reader().closed())));
  }

  /** Repeats what may have been lost. */
  void tick() {
    for (SimulatedNode other : cluster.members()) {
      if (membership.unaware().contains(other.member)) {
        gossip(other, /* asks= */ true);
      }
    }
    isAdmitted =
        isAdmitted || membership.decide(job.graph.name()) instanceof Membership.Decision.Admitted;
    if (isAdmitted) {
      want(cluster.wanted());
      watcher.ping();
      logs.opened().forEach(SimulatedLog::tick);
    }
  }

  void want(Directive.Phase phase) {
    if (phase == Directive.Phase.DRAIN) {
      logs.liftBacklogs(true);
    }
    watcher.want(phase);
  }

  /** Starts the entity if need be, and if it may be here. */
  Optional<Addressee> entity(EntityId id) {
    if (!entities.containsKey(id) && equals(cluster.homeOf(id.shard(), this)) && job.mayStart(id)) {
      entities.put(
          id,
          id.role() == EntityId.Role.SUBTASK ? new SlotEntity(this) : new OwnerEntity(this, id));
    }
    return runningEntity(id);
  }

  Optional<Addressee> runningEntity(EntityId id) {
    return Optional.ofNullable(entities.get(id));
  }

  void forget(Addressee entity) {
    entities.values().remove(entity);
  }

  void stopShard(String shard) {
    List.copyOf(entities.keySet()).stream()
        .filter(id -> id.shard().equals(shard))
        .forEach(id -> runningEntity(id).ifPresent(Addressee::stop));
  }

  List<Incarnation> incarnationsOf(String stage) {
    return entities.values().stream()
        .flatMap(
            entity -> entity instanceof SlotEntity slot ? slot.running().stream() : Stream.of())
        .filter(running -> running.address.computation().equals(stage))
        .sorted(Comparator.comparing(running -> running.address.subtask()))
        .toList();
  }

  void wakeSource(String source) {
    incarnationsOf(source).forEach(running -> running.handle(Subtask::wakeSource));
  }

  private void gossip(SimulatedNode other, boolean asks) {
    MembershipUpdate update = membership.updateFor(other.member, asks);
    cluster.transmit(
        this,
        other,
        () -> {
          other.membership.hear(update);
          if (asks) {
            other.gossip(this, /* asks= */ false);
          }
        });
  }

  private void hear(JobUpdate update) {
    update.layout().ifPresent(layout -> follow(layout, update.deployment()));
    cluster.hear(this, update);
  }

  private void follow(JobLayout layout, Deployment deployment) {
    logs.follow(layout, deployment);
    if (!isAccepted) {
      isAccepted = true;
      logs.liftBacklogs(cluster.wanted() == Directive.Phase.DRAIN);
    }
    logs.open(log -> deployment.isSettledOn(job.build) || layout.step(log).isPresent());
  }
}
