package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Takes a {@link LedgerFeed} into the embedded journal, with many entries to a sync. */
final class LedgerImport {
  private static final int BYTES_IN_FLIGHT = 4 << 20;

  private final EntryStore store;
  private final List<CompletableFuture<?>> inFlight = new ArrayList<>();
  private long bytes;
  private String ledger = "";

  LedgerImport(EntryStore store) {
    this.store = store;
  }

  /** A ledger is begun only once all before it are durable. */
  void add(String id, JournalEntry entry) {
    boolean isFirst = !id.equals(ledger);
    if (isFirst || bytes >= BYTES_IN_FLIGHT) {
      finish();
    }
    ledger = id;
    bytes += JournalEntry.HEADER_BYTES + entry.payload().length;
    inFlight.add(isFirst ? store.begin(id, entry) : store.append(id, entry));
    if (isFirst) {
      finish();
    }
  }

  void finish() {
    try {
      inFlight.forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      throw JournalFailures.explain(JournalFailures.ledger(ledger), e);
    }
    inFlight.clear();
    bytes = 0;
  }
}
