package dev.apus.internal.persistence;

import java.util.List;

/** What an owner appended to its ledger, and the sequence number that it got. */
public record LedgerRecord(long sequence, byte[] payload) {
  /** Leaves out claims and erasures. */
  public static List<LedgerRecord> among(List<JournalEntry> entries) {
    return entries.stream()
        .filter(entry -> entry.kind() == JournalEntry.Kind.RECORD)
        .map(entry -> new LedgerRecord(entry.sequence(), entry.payload()))
        .toList();
  }
}
