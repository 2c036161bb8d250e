package dev.apus.internal.protocol.migration;

import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.spill.SpillStore;
import java.util.function.Consumer;

/** The journal as a change of generation uses it. Its calls block. */
public interface LedgerAccess {
  /** Claims a ledger, and gives all its records, oldest first. */
  void read(String id, Consumer<LedgerRecord> each);

  /** Claims an empty ledger. */
  LedgerWriter create(String id);

  void erase(String id);

  /**
   * Ends the writers that have not finished, once their last records are stored. A record that
   * landed later would escape an erasure, or take the number of the next claim.
   */
  default void abandonWriters() {}

  SpillStore newSpillStore();

  /** Appends to one ledger. */
  interface LedgerWriter {
    /** It may return before the record is stored. If that fails, the next call throws. */
    void append(byte[] payload);

    /**
     * Appends the last record, with the journal's high-water mark, and waits until all are stored.
     */
    void finish(byte[] payload);
  }
}
