package dev.apus.internal.drivers.archive;

import dev.apus.ApusException;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.protocol.manifest.Manifest;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The journal as those see it who only read, and leave a running job undisturbed. */
public interface JournalView {
  int ATTEMPTS = 20;

  /** Gives a ledger's records, oldest first. It fails as fenced if cleaning overtakes it. */
  void read(String id, Consumer<LedgerRecord> each);

  SpillStore newSpillStore();

  default Manifest manifestOf(String job) {
    return persistently(
        () -> {
          AtomicReference<byte[]> latest = new AtomicReference<>();
          read(Manifest.ledgerIdOf(job), record -> latest.set(record.payload()));
          byte[] stored = latest.get();
          if (stored == null) {
            throw new ApusException("The journal has no job '" + job + "'.");
          }
          return Manifest.fromBytes(stored);
        });
  }

  /** Begins a reading again whenever a running job's cleaning has overtaken it. */
  static <T> T persistently(Supplier<T> reading) {
    for (int attempt = 1; ; attempt++) {
      try {
        return reading.get();
      } catch (JournalException e) {
        if (e.kind() != JournalException.Kind.FENCED) {
          throw new ApusException(String.valueOf(e.getMessage()), e);
        }
        if (attempt == ATTEMPTS) {
          throw new ApusException(
              "The job cleans its journal faster than that can be read. Drain it first, or use Job.query or Job.scan.",
              e);
        }
      }
    }
  }
}
