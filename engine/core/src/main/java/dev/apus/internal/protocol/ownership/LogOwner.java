package dev.apus.internal.protocol.ownership;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.log.LogServer;
import dev.apus.internal.sharding.EntityId;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link LogServer}. A claim succeeds even on a node that has been written off, so it is
 * only made once the coordinator has shown that this cluster still owns the job.
 */
final class LogOwner implements LedgerOwner {
  private final LocalJob job;
  private final LogSpec spec;
  private final LogReader log;
  private final Effects effects;
  private final LogServer server;

  private boolean isConfirmed;
  private boolean hasFailed;

  /** Set if no other server would fare better. Clients hear of it at their next tick. */
  private ControlMessage.@Nullable LogFailed failure;

  LogOwner(LocalJob job, String name, Effects effects) {
    this.job = job;
    this.effects = effects;
    spec = requireNonNull(job.logs.get(name));
    log = new LogReader(job.node.ledgers(), job.graph.name(), name);
    server = new LogServer(spec, effects::toLedger);
  }

  @Override
  public void receive(ControlMessage message, Peer sender, long now) {
    if (failure != null) {
      sender.tell(failure);
    } else if (message instanceof ControlMessage.ToLog call && !hasFailed) {

      server.receive(
          call.request(), response -> sender.tell(new ControlMessage.FromLog(response)), now);

      if (!isConfirmed) {
        effects
            .peer(EntityId.ofCoordinator(job.graph.name()))
            .tell(new ControlMessage.ConfirmOwnership(0));
      }
    } else if (message instanceof ControlMessage.OwnershipConfirmed && !isConfirmed) {
      isConfirmed = true;
      effects.claim(LogReader.ledgerIdOf(job.graph.name(), spec.storedName()));
    }
  }

  @Override
  public void receive(Ledger.Notice notice, long now) {
    try {
      if (notice instanceof Ledger.Claimed) {
        boolean beginsLate = !job.isNew && spec.kind() == LogSpec.Kind.JOURNALED;
        server.open(log, beginsLate, job.node.random().getAsLong(), now);
      } else if (notice instanceof Ledger.Appended) {
        server.written();
      } else if (notice instanceof Ledger.Failed failed) {
        throw failed.cause();
      }
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  @Override
  public long work(long now) {
    try {
      return hasFailed ? Long.MAX_VALUE : server.work(now);
    } catch (RuntimeException | Error e) {
      fail(e);
      return Long.MAX_VALUE;
    }
  }

  private void fail(Throwable cause) {
    if (hasFailed) {
      return;
    }
    hasFailed = true;
    if (job.mayFailOver(FailureReport.of("log", cause))) {
      effects.stop();
      return;
    }
    failure =
        new ControlMessage.LogFailed(
            FailureReport.of(
                "log",
                new ApusException(log + " cannot be written. " + cause.getMessage(), cause)));
  }
}
