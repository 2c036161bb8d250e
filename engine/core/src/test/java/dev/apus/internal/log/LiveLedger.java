package dev.apus.internal.log;

import com.typesafe.config.Config;
import dev.apus.internal.persistence.Failures;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.SpillStore;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A journal with one ledger and no checksums, whose writer can act between a reader's calls. */
final class LiveLedger implements Journal {
  private final List<byte[]> payloads;
  private long keepFrom = 1;
  private int callsToGo = -1;
  private boolean wasInterrupted;
  private Runnable interruption = () -> {};

  LiveLedger(List<byte[]> payloads) {
    this.payloads = new ArrayList<>(payloads);
  }

  synchronized void append(byte[] payload, long newKeepFrom) {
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
  public synchronized Range range(String ledgerId) {
    count();
    return new Range(keepFrom, payloads.size());
  }

  @Override
  public synchronized CompletionStage<List<JournalEntry>> fetch(
      String id, long from, long to, int maxBytes) {
    count();
    if (from < keepFrom) {
      return CompletableFuture.failedFuture(Failures.released(id, from));
    }
    byte[] payload = payloads.get((int) from - 1);
    return CompletableFuture.completedFuture(
        List.of(new JournalEntry(JournalEntry.Kind.RECORD, from, 0, 1, false, payload)));
  }

  @Override
  public String pluginId() {
    throw new UnsupportedOperationException();
  }

  @Override
  public Config config() {
    throw new UnsupportedOperationException();
  }

  @Override
  public SortedSet<String> ledgerIds() {
    throw new UnsupportedOperationException();
  }

  @Override
  public SpillStore newSpillStore() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}

  private void count() {
    if (callsToGo >= 0 && callsToGo-- == 0) {
      wasInterrupted = true;
      interruption.run();
    }
  }
}
