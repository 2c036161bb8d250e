package dev.apus.internal.protocol.ownership;

import dev.apus.ApusException;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.sharding.Membership;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A node's side of its job's coordinator: it repeats what the node wants, takes updates, and passes
 * on to the other nodes what decides where shards belong.
 */
public final class JobWatcher {
  /** How often {@link #ping} is to be called. */
  public static final Duration TICK = Duration.ofMillis(250);

  private final Peer coordinator;
  private final LocalJob job;
  private final OpenRequests requests;
  private Directive.Phase wanted = Directive.Phase.RUN;
  private long latestClaim;
  private long latestWrite;

  public JobWatcher(Peer coordinator, LocalJob job) {
    this.coordinator = coordinator;
    this.job = job;
    requests = new OpenRequests(job.graph.name(), job.build);
  }

  public void ping() {
    coordinator.tell(new ControlMessage.Ping(wanted, requests.toSend()));
  }

  /** A phase only gives way to a later one. */
  public void want(Directive.Phase phase) {
    if (phase.compareTo(wanted) > 0) {
      wanted = phase;
      ping();
    }
  }

  /** Cancelling the result withdraws the request. */
  public CompletableFuture<Void> upgrade(Build to) {
    return requests.isUpgradingTo(to) ? requests.upgrade(to) : sent(requests.upgrade(to));
  }

  public CompletableFuture<Void> rescale(int parallelism) {
    return sent(requests.rescale(parallelism));
  }

  public CompletableFuture<Void> edit(EditDraft edit, long now) {
    return sent(
        requests.edit(
            edit.toEdit(job.node.random().getAsLong()), edit.shownAt(Instant.ofEpochMilli(now))));
  }

  /** Fails the requests that are open, and all later ones. */
  public void end(ApusException reason) {
    requests.end(reason);
  }

  /** Empty if the update has been overtaken, or is from a coordinator that has been replaced. */
  public Optional<JobUpdate> receive(ControlMessage message) {
    if (!(message instanceof ControlMessage.Update envelope)) {
      return Optional.empty();
    }
    JobUpdate update = envelope.update();
    if (envelope.claim() > 0) {
      if (envelope.claim() < latestClaim
          || (envelope.lastWrite() < latestWrite
              && update.failure().isEmpty()
              && envelope.claim() == latestClaim)) {
        return Optional.empty();
      }
      latestClaim = envelope.claim();
      latestWrite = envelope.lastWrite();
    }
    update.layout().ifPresent(layout -> take(update, layout));
    return Optional.of(update);
  }

  private void take(JobUpdate update, JobLayout layout) {
    Membership membership = job.node.membership();
    Deployment deployment = update.deployment();
    membership.noteInCharge(job.graph.name(), deployment.build().digest(), deployment.term());
    membership.describe(job.graph.name(), layout.subtasks());
    if (requests.hear(update) && !requests.toSend().isEmpty()) {
      ping();
    }
  }

  private CompletableFuture<Void> sent(CompletableFuture<Void> request) {
    if (!request.isDone()) {
      ping();
    }
    return request;
  }
}
