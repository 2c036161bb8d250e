package dev.apus.internal.drivers.journal;

import dev.apus.ApusException;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.persistence.EmbeddedJournal;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.log.LedgerReader;
import dev.apus.internal.protocol.log.LogReader;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * Uses a journal on a user's behalf, so that its failures have the type that users are promised.
 */
public final class Journals {
  private Journals() {}

  public static LogReader logOf(Journal journal, String job, String name) {
    return new LogReader(readerOf(journal), job, name);
  }

  public static LedgerReader readerOf(Journal journal) {
    return new LedgerReader() {
      @Override
      public Journal.Range range(String ledgerId) {
        return journal.range(ledgerId);
      }

      @Override
      public List<JournalEntry> fetch(String ledgerId, long from, long to, int maxBytes) {
        return Futures.join(journal.fetch(ledgerId, from, to, maxBytes));
      }

      @Override
      public boolean isOutage(Throwable failure) {
        return journal instanceof SharedJournal
            && failure instanceof JournalException refusal
            && refusal.kind() == JournalException.Kind.UNAVAILABLE;
      }
    };
  }

  public static EmbeddedJournal in(Path folder) {
    return explained(() -> EmbeddedJournal.open(folder));
  }

  public static <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (JournalException e) {
      throw explain(e);
    }
  }

  public static ApusException explain(JournalException failure) {
    return new ApusException(String.valueOf(failure.getMessage()), failure);
  }
}
