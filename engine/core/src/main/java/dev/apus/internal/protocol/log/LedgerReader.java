package dev.apus.internal.protocol.log;

import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import java.util.List;

/** Reads ledgers without claiming them. Each call may block. */
public interface LedgerReader {
  /** See {@link Journal#range}. */
  Journal.Range range(String ledgerId);

  /** See {@link Journal#fetch}. */
  List<JournalEntry> fetch(String ledgerId, long from, long to, int maxBytes);

  /** Whether a read failed on a database that will come back. */
  default boolean isOutage(Throwable failure) {
    return false;
  }
}
