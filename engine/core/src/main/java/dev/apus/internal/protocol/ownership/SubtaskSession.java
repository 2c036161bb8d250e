package dev.apus.internal.protocol.ownership;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.subtask.OriginSubtask;
import dev.apus.internal.protocol.subtask.Subtask;
import dev.apus.internal.sharding.Address;
import java.util.function.Consumer;

/**
 * Ties one incarnation of a subtask to its coordinator and its ledger.
 *
 * <p>The command to start may be from before this node was frozen, and the job drained or rescaled
 * without it. A claim succeeds all the same. So the subtask reads its ledger only once the
 * coordinator has confirmed, by a later write of its own, that this cluster still owns the job.
 */
public final class SubtaskSession {
  /** Directives come every second, and a node is written off only after 4 s of silence. */
  private static final long SILENCE_MILLIS = 2500;

  /** Time for a node that has woken from a freeze to find out whether it was written off. */
  private static final long DOUBT_MILLIS = 10_000;

  private final LocalJob job;
  private final Address address;
  private final Consumer<Ledger.Command> ledger;

  /** A watchdog reports through it from another thread. */
  private volatile Peer coordinator;

  /** A claim that has yet to be confirmed, or 0. */
  private long unconfirmed;

  /** The number of its claim or of the last record that it has begun to write, or 0. */
  private long lastSequence;

  private long directedAt;
  private long doubtsUntil;
  private long readingSince;
  private long recoveryMillis;

  public SubtaskSession(
      LocalJob job, Address address, Peer coordinator, Consumer<Ledger.Command> ledger) {
    this.job = job;
    this.address = address;
    this.coordinator = coordinator;
    this.ledger = ledger;
  }

  public void tell(ControlMessage message) {
    coordinator.tell(message);
  }

  public void append(Ledger.Append record) {
    lastSequence++;
    ledger.accept(record);
  }

  /** How long the subtask took to read its ledger. */
  public long recoveryMillis() {
    return recoveryMillis;
  }

  public void receive(Subtask subtask, ControlMessage message, Peer sender, long now) {
    if (message instanceof ControlMessage.ToSubtask envelope
        && envelope.command() instanceof SubtaskCommand.Direct direct) {
      if (!sender.equals(coordinator)) {
        // A coordinator in between may have replaced this one, which need never write again.
        checkClaim();
      }
      noteSilence(now);
      directedAt = now;
      coordinator = sender;
      subtask.direct(direct.directive());
      askForConfirmation();
    } else if (message instanceof ControlMessage.OwnershipConfirmed confirmed
        && unconfirmed != 0
        && confirmed.token() == unconfirmed) {
      checkClaim();
      unconfirmed = 0;
      readingSince = now;
      ledger.accept(new Ledger.ReadMore());
    }
  }

  public void receive(OriginSubtask subtask, Ledger.Notice notice, long now) {
    if (notice instanceof Ledger.Appended) {
      subtask.appended(now);
    } else if (notice instanceof Ledger.Claimed claimed) {
      directedAt = now;
      subtask.claimed(claimed.sequence());
      lastSequence = claimed.sequence();
      unconfirmed = claimed.sequence();
      askForConfirmation();
    } else if (notice instanceof Ledger.Replayed page) {
      if (!page.last()) {
        ledger.accept(new Ledger.ReadMore());
      }
      recoveryMillis = Math.max(0, now - readingSince);
      subtask.read(page.records(), page.last(), now);
    } else if (notice instanceof Ledger.Failed failed) {
      throw failed.cause();
    }
  }

  /**
   * Whether a query may be answered. One that needs no write would be answered even by a subtask
   * that has been replaced, and so go back in time. Where that may be, the journal is asked first.
   */
  public boolean mayAnswer(Subtask subtask, long now) {
    noteSilence(now);
    boolean mayBeCutOff =
        job.node.isShared() && (now < doubtsUntil || !job.node.membership().reachesAll());
    try {
      if (mayBeCutOff || subtask.isSwitching()) {
        checkClaim();
      }
      return true;
    } catch (JournalException e) {
      if (e.kind() == JournalException.Kind.FENCED && !subtask.isSwitching()) {
        throw e;
      }
      return false;
    }
  }

  /**
   * What an exception means for the job. A subtask that has been replaced without knowing it may
   * find its sink or its neighbours ahead of what it has read, and that is no damage.
   */
  public FailureReport failureOf(Throwable cause) {
    FailureReport failure = FailureReport.of(address.toString(), cause);
    try {
      if (failure.fatal()) {
        checkClaim();
      }
      return failure;
    } catch (JournalException e) {
      return e.kind() == JournalException.Kind.FENCED
          ? FailureReport.of(address.toString(), e)
          : failure;
    }
  }

  private void noteSilence(long now) {
    if (directedAt > 0 && now - directedAt > SILENCE_MILLIS) {
      doubtsUntil = now + DOUBT_MILLIS;
    }
  }

  private void checkClaim() {
    String id = address.ledgerId();
    if (lastSequence > 0 && job.node.ledgers().range(id).last() > lastSequence) {
      throw JournalFailures.fenced(id, "it has been claimed again");
    }
  }

  private void askForConfirmation() {
    if (unconfirmed != 0) {
      tell(new ControlMessage.ConfirmOwnership(unconfirmed));
    }
  }
}
