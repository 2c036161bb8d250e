package dev.apus.internal.drivers.backup;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Backup;
import dev.apus.internal.contracts.util.JobIds;
import dev.apus.internal.drivers.archive.JobCopies;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.log.LogCopies;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.manifest.Manifest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A backup's ledgers on their way into a journal. They are what a crash would have left, and the
 * protocol recovers from that. But the world has moved on since, so the manifest and each log get
 * one more record.
 */
public final class RestoredLedgers {
  private final BackupHeader header;
  private final BiConsumer<String, JournalEntry> journal;
  private final Instant now = Instant.now();
  private final SecureRandom random = new SecureRandom();
  private String ledger = "";
  private @Nullable JournalEntry last;
  private byte[] lastPayload = {};

  private RestoredLedgers(BackupHeader header, BiConsumer<String, JournalEntry> journal) {
    this.header = header;
    this.journal = journal;
  }

  public static void addTo(Journal journal, Backup backup) {
    try (BackupFile.Reader reader = new BackupFile.Reader(backup.file())) {
      if (!JobCopies.ledgersOf(backup.job(), journal).isEmpty()) {
        throw new ApusException(
            "The journal holds job '%s' already, or a part of it. Restore into an empty state folder, or another database or schema."
                .formatted(backup.job()));
      }
      journal.add(
          each -> {
            RestoredLedgers restored = new RestoredLedgers(reader.header, each);
            reader.forEach(restored::add);
            restored.endLedger();
          });
    } catch (JournalException e) {
      throw Journals.explain(e);
    }
  }

  /** The manifest's own records are left out, so that no crash leaves it as it was. */
  private void add(String id, JournalEntry entry) {
    if (!id.equals(ledger)) {
      endLedger();
      ledger = id;
    }
    if (!isManifest()) {
      journal.accept(id, entry);
    }
    last = entry;
    lastPayload = entry.kind() == JournalEntry.Kind.RECORD ? entry.payload() : lastPayload;
  }

  private void endLedger() {
    if (isManifest()) {
      // Halfway, since the clocks of the nodes may differ from this one's in either direction.
      long time =
          header.time().plus(Duration.between(header.time(), now).dividedBy(2)).toEpochMilli();
      byte[] manifest = header.manifest().restored(time, JobIds.of(random.nextLong())).toBytes();
      append(manifest, requireNonNull(last).sequence() + 1);
    } else if (!LogReader.namesIn(List.of(ledger), header.job()).isEmpty()) {
      append(LogCopies.fork(lastPayload, now, random.nextLong()), 0);
    }
  }

  private void append(byte[] payload, long keepFrom) {
    JournalEntry before = requireNonNull(last);
    journal.accept(
        ledger,
        new JournalEntry(
            JournalEntry.Kind.RECORD,
            before.sequence() + 1,
            before.claimant(),
            keepFrom,
            /* seal= */ true,
            payload));
  }

  private boolean isManifest() {
    return ledger.equals(Manifest.ledgerIdOf(header.job()));
  }
}
