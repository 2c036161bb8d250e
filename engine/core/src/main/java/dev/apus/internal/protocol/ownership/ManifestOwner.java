package dev.apus.internal.protocol.ownership;

import dev.apus.internal.contracts.util.JobIds;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.protocol.coordinator.JobCoordinator;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.migration.LedgerAccess;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.JobNodes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Claims a job's manifest, and runs its {@link JobCoordinator} for as long as the claim holds.
 * After a failed write it does nothing but decide whether another may follow it.
 */
public final class ManifestOwner implements LedgerOwner, JobCoordinator.Effects {
  private static final long WATCHER_PATIENCE_MILLIS = 60_000;

  private final LocalJob job;
  private final LedgerOwner.Effects effects;
  private final JobCoordinator coordinator;

  /** With when each was last heard. */
  private final Map<Peer, Long> watchers = new LinkedHashMap<>();

  private @Nullable Failover failover;
  private Optional<Manifest> stored = Optional.empty();
  private long claim;
  private long lastWrite;

  /** A task reads it on its own thread. */
  private volatile long lastSequence;

  private long clock;
  private long wakeAt;

  ManifestOwner(LocalJob job, LedgerOwner.Effects effects) {
    this.job = job;
    this.effects = effects;
    coordinator = new JobCoordinator(job.graph, job.build, job.node.stateMemory(), this);
    effects.claim(Manifest.ledgerIdOf(job.graph.name()));
  }

  public JobUpdate update() {
    return coordinator.update();
  }

  @Override
  public void receive(ControlMessage message, Peer sender, long now) {
    guarded(now, () -> handle(message, sender));
  }

  @Override
  public void receive(Ledger.Notice notice, long now) {
    guarded(now, () -> handle(notice));
  }

  @Override
  public long work(long now) {
    guarded(now, () -> wakeAt = coordinator.work(now));
    if (failover == null) {
      return wakeAt;
    }
    switch (failover.course(now, job.node.membership().reachesAll(), job::excusesTakeover)) {
      case MAKE_WAY -> effects.stop();
      case GIVE_UP -> {
        failover = null;
        coordinator.fail(Failover.lossOf(job.graph.name()));
      }
      case WAIT -> {}
    }
    return now + Failover.PAUSE_MILLIS;
  }

  @Override
  public void save(byte[] manifest) {
    long sequence = lastSequence + 1;
    lastSequence = sequence;
    effects.toLedger(new Ledger.Append(manifest, sequence, /* seal= */ true));
  }

  @Override
  public void send(SubtaskCommand command) {
    effects.peer(EntityId.ofSubtask(command.to())).tell(new ControlMessage.ToSubtask(command));
  }

  @Override
  public void perform(Consumer<LedgerAccess> task) {
    effects.perform(
        task,
        outcome ->
            guarded(
                clock,
                () ->
                    outcome.ifPresentOrElse(
                        failure -> fail(failure, /* isFenced= */ false), coordinator::taskDone)));
  }

  @Override
  public void checkOwnership() {
    String id = Manifest.ledgerIdOf(job.graph.name());
    if (job.node.ledgers().range(id).last() > lastSequence) {
      throw JournalFailures.fenced(id, "its job has another coordinator");
    }
  }

  @Override
  public void announce(JobUpdate update) {
    watchers.values().removeIf(heardAt -> clock - heardAt > WATCHER_PATIENCE_MILLIS);
    watchers
        .keySet()
        .forEach(watcher -> watcher.tell(new ControlMessage.Update(claim, lastWrite, update)));
  }

  @Override
  public JobNodes nodes() {
    return job.nodes();
  }

  private void guarded(long now, Runnable input) {
    clock = now;
    try {
      if (failover == null) {
        input.run();
      }
    } catch (RuntimeException e) {
      boolean isFenced =
          claim > 0
              && e instanceof JournalException refusal
              && refusal.kind() == JournalException.Kind.FENCED;
      fail(FailureReport.of("coordinator", e), isFenced);
    }
  }

  /** A database comes back, and another coordinator then finds out what was written. */
  private void fail(FailureReport failure, boolean isFenced) {
    if (!job.mayFailOver(failure) || update().failure().isPresent()) {
      coordinator.fail(failure);
      return;
    }
    if (!isFenced && job.setAwaitsJournal(true)) {
      effects.warn(
          "Job '%s' waits for its journal. %s".formatted(job.graph.name(), failure.message()));
    }
    failover = new Failover(isFenced, clock);
  }

  private void handle(ControlMessage message, Peer sender) {
    if (message instanceof ControlMessage.Report report) {
      coordinator.hear(report.report());
    } else if (message instanceof ControlMessage.Stalled stalled) {
      coordinator.hearStall(stalled.subtask(), stalled.message());
    } else if (message instanceof ControlMessage.Waiting waiting) {
      coordinator.hearOfOutage(waiting.subtask(), waiting.reason());
    } else if (message instanceof ControlMessage.Recovered recovered) {
      coordinator.hearOfRecovery(recovered.subtask(), recovered.reason());
    } else if (message instanceof ControlMessage.Down down) {
      coordinator.hear(down.down());
    } else if (message instanceof ControlMessage.Moved moved) {
      coordinator.recall(moved.subtask());
    } else if (message instanceof ControlMessage.ConfirmOwnership question) {
      coordinator.confirmOwnership(
          () -> sender.tell(new ControlMessage.OwnershipConfirmed(question.token())));
    } else if (message instanceof ControlMessage.Ping ping) {
      watchers.put(sender, clock);
      coordinator.want(ping.wanted());
      coordinator.consider(ping.requests());
      sender.tell(new ControlMessage.Update(claim, lastWrite, update()));
    }
  }

  private void handle(Ledger.Notice notice) {
    if (notice instanceof Ledger.Appended appended) {
      lastWrite = appended.sequence();
      coordinator.saved();
    } else if (notice instanceof Ledger.Claimed claimed) {
      claim = claimed.sequence();
      lastSequence = claim;
      job.setAwaitsJournal(false);
      effects.toLedger(new Ledger.ReadMore());
    } else if (notice instanceof Ledger.Replayed page) {
      page.records().forEach(record -> stored = Optional.of(Manifest.fromBytes(record.payload())));
      if (page.last()) {
        begin();
      } else {
        effects.toLedger(new Ledger.ReadMore());
      }
    } else if (notice instanceof Ledger.Failed failed) {
      throw failed.cause();
    }
  }

  private void begin() {
    boolean isUnderWay = job.nodes().isUnderWay();
    String newJobId = JobIds.of(job.node.random().getAsLong());
    coordinator.begin(claim, stored, newJobId, job.node.cores(), clock);
    boolean wasRunning = stored.filter(old -> old.status() == Manifest.Status.RUNNING).isPresent();
    if (wasRunning && !isUnderWay && update().failure().isEmpty() && !update().isVacant()) {
      effects.warn(
          "Job '%s' was not drained when it stopped, and continues from its last commits."
              .formatted(job.graph.name()));
    }
  }
}
