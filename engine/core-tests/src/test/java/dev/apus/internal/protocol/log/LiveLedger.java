package dev.apus.internal.protocol.log;

import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.ArrayList;
import java.util.List;

/** One ledger with no checksums, whose writer can act between a reader's calls. */
public final class LiveLedger implements LedgerReader {
  private final List<byte[]> payloads;
  private long keepFrom = 1;
  private int callsToGo = -1;
  private boolean wasInterrupted;
  private Runnable interruption = () -> {};

  public LiveLedger(List<byte[]> payloads) {
    this.payloads = new ArrayList<>(payloads);
  }

  public synchronized void append(byte[] payload, long newKeepFrom) {
    payloads.add(payload);
    keepFrom = Math.max(keepFrom, newKeepFrom);
  }

  /** Has something happen once, after so many more calls. */
  synchronized void after(int calls, Runnable action) {
    callsToGo = calls;
    interruption = action;
  }

  /** Has it happen now, if the calls were too few. */
  synchronized void settle() {
    if (callsToGo >= 0) {
      callsToGo = -1;
      interruption.run();
    }
  }

  /** Whether it happened between two calls. */
  synchronized boolean wasInterrupted() {
    return wasInterrupted;
  }

  @Override
  public synchronized Journal.Range range(String ledgerId) {
    count();
    return new Journal.Range(keepFrom, payloads.size());
  }

  @Override
  public synchronized List<JournalEntry> fetch(String id, long from, long to, int maxBytes) {
    count();
    if (from < keepFrom) {
      throw JournalFailures.released(id, from);
    }
    byte[] payload = payloads.get((int) from - 1);
    return List.of(new JournalEntry(JournalEntry.Kind.RECORD, from, 0, 1, false, payload));
  }

  private void count() {
    if (callsToGo >= 0 && callsToGo-- == 0) {
      wasInterrupted = true;
      interruption.run();
    }
  }
}
