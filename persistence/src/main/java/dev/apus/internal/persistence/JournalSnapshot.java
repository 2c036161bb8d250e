package dev.apus.internal.persistence;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.SortedMap;
import java.util.function.Consumer;

/**
 * Some of a journal's ledgers at one instant: what a crash then would have left of them. It is for
 * one thread, and its calls block.
 */
public interface JournalSnapshot {
  /** Those that hold records. */
  SortedMap<String, Journal.Range> ledgers();

  /** As {@link Journal#fetch}. Each ledger is read once, in order, and kept only until then. */
  List<JournalEntry> fetch(String ledgerId, long from, long to, int maxBytes);

  /** Gives all of a ledger's entries, oldest first, about a megabyte at a time. */
  default void forEachPage(String ledgerId, Consumer<List<JournalEntry>> each) {
    LedgerCursor cursor = new LedgerCursor(ledgerId, requireNonNull(ledgers().get(ledgerId)));
    while (!cursor.isDone()) {
      List<JournalEntry> page =
          fetch(ledgerId, cursor.next(), cursor.last(), LedgerCursor.PAGE_BYTES);
      cursor.advance(page);
      each.accept(page);
    }
  }
}
