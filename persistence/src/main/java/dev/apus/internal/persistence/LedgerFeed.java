package dev.apus.internal.persistence;

import java.util.Collection;
import java.util.function.BiConsumer;

/** Whole ledgers on their way into a journal: one after the other, each from its oldest entry. */
public interface LedgerFeed {
  void forEach(BiConsumer<String, JournalEntry> each);

  /** Of a journal that nobody writes. */
  static LedgerFeed of(Journal source, Collection<String> ledgerIds) {
    return each -> {
      for (String id : ledgerIds) {
        for (LedgerCursor cursor = new LedgerCursor(id, source.range(id)); !cursor.isDone(); ) {
          cursor.nextPage(source).forEach(entry -> each.accept(id, entry));
        }
      }
    };
  }
}
