package dev.apus.internal.protocol.ownership;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.protocol.migration.LedgerAccess;
import dev.apus.internal.sharding.EntityId;
import java.util.Optional;
import java.util.function.Consumer;

/** A job's coordinator or the server of one of its logs, as its driver sees it. */
public interface LedgerOwner {
  /** The world as it sees that. */
  interface Effects {
    /** Starts its ledger, which answers with a {@link Ledger.Claimed}. */
    void claim(String ledgerId);

    void toLedger(Ledger.Command command);

    Peer peer(EntityId entity);

    /** Does slow work elsewhere, and gives the outcome back as one more input. */
    void perform(Consumer<LedgerAccess> task, Consumer<Optional<FailureReport>> whenDone);

    void warn(String message);

    /** Stops its entity. The next message to that starts another. */
    void stop();
  }

  void receive(ControlMessage message, Peer sender, long now);

  void receive(Ledger.Notice notice, long now);

  /** Does what is due, and returns when to be called again. It is also called after any input. */
  long work(long now);

  static LedgerOwner of(EntityId id, LocalJob job, Effects effects) {
    return id.role() == EntityId.Role.LOG
        ? new LogOwner(job, id.name(), effects)
        : new ManifestOwner(job, effects);
  }
}
