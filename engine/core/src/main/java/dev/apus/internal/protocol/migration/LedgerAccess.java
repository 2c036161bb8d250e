package dev.apus.internal.protocol.migration;

import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.spill.SpillStore;
import java.util.function.Consumer;

/** The journal as a change of generation uses it. Every call blocks until it is done. */
public interface LedgerAccess {
  /** Claims a ledger, and gives all its records, oldest first. */
  void read(String id, Consumer<LedgerRecord> each);

  /** Claims an empty ledger. */
  LedgerWriter create(String id);

  void erase(String id);

  SpillStore newSpillStore();

  /** Appends to one ledger. */
  interface LedgerWriter {
    void append(byte[] payload);

    /** Appends the last record, with the journal's high-water mark. */
    void finish(byte[] payload);
  }
}
