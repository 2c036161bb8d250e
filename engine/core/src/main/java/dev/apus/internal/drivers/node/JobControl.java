package dev.apus.internal.drivers.node;

import dev.apus.ApusException;
import dev.apus.internal.drivers.actor.EntityConnection;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.Renaming;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.EditDraft;
import dev.apus.internal.protocol.ownership.JobWatcher;
import dev.apus.internal.protocol.ownership.LocalJob;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.sharding.EntityId;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Drives a node's {@link JobWatcher}, for any thread. */
final class JobControl {
  private final LocalJob job;
  private final EntityConnection coordinator;
  private final Consumer<JobUpdate> onUpdate;

  /** The inboxes that this node has sent to while its build waited for its turn. */
  private final Set<String> sentAhead = ConcurrentHashMap.newKeySet();

  /** Guarded by this. */
  private final JobWatcher watcher;

  /** The last that had a layout. */
  private volatile JobUpdate latest = JobUpdate.NONE;

  /** Updates come one at a time, on an actor's thread. */
  JobControl(NodeContext nodeContext, LocalJob job, Consumer<JobUpdate> onUpdate) {
    this.job = job;
    this.onUpdate = onUpdate;
    coordinator =
        new EntityConnection(nodeContext, EntityId.ofCoordinator(job.graph.name()), this::receive);
    watcher = new JobWatcher(coordinator, job);
  }

  void start() {
    coordinator.repeat(JobWatcher.TICK, this::ping);
  }

  JobUpdate latest() {
    return latest;
  }

  boolean isInCharge() {
    return latest.deployment().isOf(job.build);
  }

  synchronized void want(Directive.Phase phase) {
    watcher.want(phase);
  }

  synchronized CompletableFuture<Void> upgrade(Build to) {
    return watcher.upgrade(to);
  }

  synchronized CompletableFuture<Void> rescale(int parallelism) {
    int keyGroups = latest.layout().orElseThrow().keyGroups();
    if (parallelism < 1 || parallelism > keyGroups) {
      throw new ApusException(
          "Job '%s' cannot have a parallelism of %d. Give from 1 to %d, the number of its key groups."
              .formatted(job.graph.name(), parallelism, keyGroups));
    }
    return watcher.rescale(parallelism);
  }

  synchronized CompletableFuture<Void> edit(EditDraft edit) {
    return watcher.edit(edit, System.currentTimeMillis());
  }

  /**
   * Comes before each send. The build in charge never reads an inbox that it lacks, so a build that
   * is to follow it and sends to one takes over at once. Returns why there can be no send.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The send does not depend on the upgrade.
  Optional<String> prepareSend(String inbox) {
    JobUpdate now = latest;
    if (now.deployment().isOf(job.build)) {
      return Optional.empty();
    }
    JobLayout layout = now.layout().orElseThrow();
    Optional<StoredStep> running =
        layout.step(inbox).or(() -> layout.step(now.deployment().renamed().newStep(inbox)));
    if (now.deployment().hasReplaced(job.build)) {
      return running.isPresent()
          ? Optional.empty()
          : Optional.of(
              "has nowhere to go, as build %s has removed the inbox. Send it another way"
                  .formatted(now.deployment().build().name()));
    }
    sentAhead.add(inbox);
    if (running.isEmpty()
        && layout.step(Renaming.dueIn(layout, job.graph).oldStep(inbox)).isEmpty()) {
      upgrade(job.build);
    }
    return Optional.empty();
  }

  /**
   * The build in charge has stopped at a record whose fields it would drop, so its sender takes
   * over.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the upgrade.
  void noteHeld(String inbox) {
    Deployment deployment = latest.deployment();
    if (sentAhead.contains(inbox)
        && !deployment.isOf(job.build)
        && !deployment.hasReplaced(job.build)) {
      upgrade(job.build);
    }
  }

  void close(ApusException reason) {
    coordinator.close();
    synchronized (this) {
      watcher.end(reason);
    }
  }

  private synchronized void ping() {
    watcher.ping();
  }

  private void receive(ControlMessage message) {
    Optional<JobUpdate> update;
    synchronized (this) {
      update = watcher.receive(message);
      latest = update.filter(news -> news.layout().isPresent()).orElse(latest);
    }
    update.ifPresent(onUpdate);
  }
}
