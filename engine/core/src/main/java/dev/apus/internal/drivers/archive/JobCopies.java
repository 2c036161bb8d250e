package dev.apus.internal.drivers.archive;

import static java.util.stream.Collectors.toMap;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.JobIds;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.protocol.log.LogCopies;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.migration.LedgerAccess;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipException;

/**
 * Takes a {@link CopyArchive} to a file and back. Whatever fails, neither side is left half made.
 */
public record JobCopies(Journal journal, LedgerAccess ledgers) {
  public void save(String job, Path file) {
    Map<String, byte[]> logs = logsOf(job);
    Path draft = file.resolveSibling("." + file.getFileName() + ".draft");
    if (Files.exists(file)) {
      throw new ApusException(file + " exists already. Remove it, or give the copy another name.");
    }
    try {
      try (FileOutputStream stream = new FileOutputStream(draft.toFile())) {
        BufferedOutputStream out = new BufferedOutputStream(stream);
        CopyArchive.write(job, ledgers, logs, out);
        out.flush();
        stream.getFD().sync();
        Files.move(draft, file);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new ApusException(
          "The copy " + file + " cannot be written: " + e + ". The job is unchanged.", e);
    }
  }

  public void restore(Path file, String job) {
    eraseRemains(job);
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      String jobId = JobIds.ofCopy(new SecureRandom().nextLong());
      CopyArchive.restore(in, job, jobId, ledgers, (name, saved) -> restoreLog(job, name, saved));
    } catch (IOException e) {
      eraseRemains(job);
      boolean damaged = e instanceof ZipException || e instanceof EOFException;
      throw new ApusException(
          damaged
              ? file
                  + " is damaged, or is not a copy of a job ("
                  + e.getMessage()
                  + "). Use another copy."
              : file + " cannot be read: " + e,
          e);
    } catch (ApusException refusal) {
      eraseRemains(job);
      throw refusal;
    }
  }

  /**
   * The ledgers under a job's name. If it has no manifest, a restore that was broken off left them.
   */
  public static List<String> ledgersOf(String job, Journal journal) {
    return journal.ledgerIds().stream().filter(id -> id.startsWith(job + "/")).toList();
  }

  private Map<String, byte[]> logsOf(String job) {
    return LogReader.namesIn(journal.ledgerIds(), job).stream()
        .collect(toMap(name -> name, name -> LogCopies.save(Journals.logOf(journal, job, name))));
  }

  private void restoreLog(String job, String name, byte[] saved) {
    ledgers
        .create(LogReader.ledgerIdOf(job, name))
        .finish(LogCopies.restore(saved, Instant.now(), new SecureRandom().nextLong()));
  }

  private void eraseRemains(String job) {
    ledgers.abandonWriters();
    ledgersOf(job, journal).forEach(ledgers::erase);
  }
}
