package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.List;
import java.util.concurrent.CompletionException;

/** A reader's place in a range of sequence numbers. It lets no gap pass. */
public final class LedgerCursor {
  static final int PAGE_BYTES = 1 << 20;

  private final String ledgerId;
  private final long last;
  private long next = 1;

  public LedgerCursor(String ledgerId, Journal.Range range) {
    this(ledgerId, range.first(), range.last());
  }

  LedgerCursor(String ledgerId, long first, long last) {
    this.ledgerId = ledgerId;
    this.last = last;
    skipTo(first);
  }

  long next() {
    return next;
  }

  long last() {
    return last;
  }

  public boolean isDone() {
    return next > last;
  }

  void skipTo(long sequence) {
    next = Math.max(next, sequence);
  }

  /** Waits for the next page, and moves past it. */
  public List<JournalEntry> nextPage(Journal journal) {
    try {
      List<JournalEntry> page =
          journal.fetch(ledgerId, next, last, PAGE_BYTES).toCompletableFuture().join();
      advance(page);
      return page;
    } catch (CompletionException e) {
      throw journal.explain(ledgerId, e);
    }
  }

  /** Moves past a page that was fetched from {@link #next()}. */
  void advance(List<JournalEntry> page) {
    if (page.isEmpty()) {
      throw missingUpTo(last);
    }
    for (JournalEntry entry : page) {
      if (entry.sequence() != next) {
        throw missingUpTo(entry.sequence() - 1);
      }
      next++;
    }
  }

  private JournalException missingUpTo(long sequence) {
    return JournalFailures.damaged(
        JournalFailures.ledger(ledgerId),
        sequence > next
            ? "records " + next + " to " + sequence + " are missing"
            : "record " + next + " is missing");
  }
}
