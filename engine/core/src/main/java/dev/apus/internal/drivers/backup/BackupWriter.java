package dev.apus.internal.drivers.backup;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Backup;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.JournalSnapshot;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.leveldb.AtomicFile;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.manifest.Manifest;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Makes one backup: a draft from a snapshot, which is read back and only then given its name. It
 * rests for longer than it works, so that the job keeps most of the disk and the processor. An
 * interrupt breaks it off.
 */
public final class BackupWriter {
  private static final int BYTES_PER_SYNC = 1 << 20;
  private static final int REST_PER_WORK = 3;

  /** A journal on the same disk refuses writes when about this much is left. */
  private static final long SPARE_BYTES = 160 << 20;

  private final Journal journal;
  private final String job;
  private final BackupFolder folder;
  private long workingSince = System.nanoTime();
  private long unsyncedBytes;

  public BackupWriter(Journal journal, String job, Path folder) {
    this.journal = journal;
    this.job = job;
    this.folder = new BackupFolder(folder);
  }

  public Backup write() {
    try {
      Path draft = folder.newDraft(job);
      try {
        Instant time = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        journal.withSnapshot(job + "/", snapshot -> copy(snapshot, time, draft));
        return publish(draft, time);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (UncheckedIOException e) {
      throw failure(requireNonNull(e.getCause()).toString(), e);
    } catch (IOException e) {
      throw failure(e.toString(), e);
    } catch (JournalException e) {
      throw failure(String.valueOf(e.getMessage()), e);
    }
  }

  private Path copy(JournalSnapshot snapshot, Instant time, Path draft) {
    String manifestId = Manifest.ledgerIdOf(job);
    List<JournalEntry> manifestEntries = new ArrayList<>();
    snapshot.forEachPage(manifestId, manifestEntries::addAll);
    List<LedgerRecord> manifests = LedgerRecord.among(manifestEntries);
    BackupHeader header =
        new BackupHeader(
            job,
            time,
            Manifest.fromBytes(manifests.get(manifests.size() - 1).payload()),
            LogReader.namesIn(snapshot.ledgers().keySet(), job));

    try (FileOutputStream stream = new FileOutputStream(draft.toFile())) {
      BackupFile.Writer out = new BackupFile.Writer(stream, header);
      for (String ledger : snapshot.ledgers().keySet()) {
        if (!ledger.equals(manifestId)) {
          out.beginLedger(ledger);
          snapshot.forEachPage(ledger, page -> write(page, out, stream));
        }
      }
      // The job does not exist until its manifest does, so a restore adds that last.
      out.beginLedger(manifestId);
      write(manifestEntries, out, stream);
      out.finish();
      stream.getFD().sync();
      return draft;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** It syncs often, since the journal's own syncs would wait behind a long one. */
  private void write(List<JournalEntry> page, BackupFile.Writer out, FileOutputStream stream) {
    try {
      for (JournalEntry entry : page) {
        out.add(entry);
        if (isRestDueAfter(entry)) {
          stream.getFD().sync();
          checkRoom(stream.getChannel().size());
          rest();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Backup publish(Path draft, Instant time) throws IOException {
    Path file = folder.fileFor(job, time);
    try (BackupFile.Reader reader = new BackupFile.Reader(draft)) {
      reader.forEach(
          (ledger, entry) -> {
            if (isRestDueAfter(entry)) {
              BackupFolder.keepAlive(draft);
              rest();
            }
          });
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      AtomicFile.syncEntryOf(file);
      return reader.header.describe(file, List.of());
    }
  }

  private boolean isRestDueAfter(JournalEntry entry) {
    unsyncedBytes += JournalEntry.HEADER_BYTES + entry.payload().length;
    return unsyncedBytes >= BYTES_PER_SYNC;
  }

  /** A small backup may go on a small disk. */
  private void checkRoom(long writtenBytes) throws IOException {
    File disk = folder.path().toFile();
    if (disk.getTotalSpace() > 0
        && disk.getUsableSpace() < Math.min(SPARE_BYTES, 2 * writtenBytes)) {
      throw new IOException("No space left on device");
    }
  }

  private void rest() {
    unsyncedBytes = 0;
    try {
      TimeUnit.NANOSECONDS.sleep(
          REST_PER_WORK * Math.min(System.nanoTime() - workingSince, TimeUnit.SECONDS.toNanos(1)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure("it was broken off", e);
    }
    workingSince = System.nanoTime();
  }

  private ApusException failure(String reason, Throwable cause) {
    return new ApusException(
        "Job '%s' could not be backed up into %s (%s). The earlier backups are unchanged."
            .formatted(job, folder.path(), reason),
        cause);
  }
}
