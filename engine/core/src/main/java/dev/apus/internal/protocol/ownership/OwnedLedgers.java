package dev.apus.internal.protocol.ownership;

import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.protocol.migration.LedgerAccess;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The journal for a coordinator's task. If the coordinator has been replaced, its successor may
 * have erased the new ledgers already, and nobody would erase them again. So the task writes a
 * ledger only if the manifest was still its coordinator's after that ledger was claimed.
 */
record OwnedLedgers(LedgerAccess ledgers, BooleanSupplier isOwner) implements LedgerAccess {
  @Override
  public Writer create(String id) {
    Writer writer = ledgers.create(id);
    if (!isOwner.getAsBoolean()) {
      throw JournalFailures.fenced(id, "its job has another coordinator");
    }
    return writer;
  }

  @Override
  public void read(String id, Consumer<LedgerRecord> each) {
    ledgers.read(id, each);
  }

  @Override
  public void erase(String id) {
    ledgers.erase(id);
  }

  @Override
  public SpillStore newSpillStore() {
    return ledgers.newSpillStore();
  }
}
