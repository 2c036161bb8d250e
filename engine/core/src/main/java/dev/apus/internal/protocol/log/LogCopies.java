package dev.apus.internal.protocol.log;

import dev.apus.ApusException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a job's copy has of a log: one entry without records. An inbox needs its producers to know
 * their repeats, and the other logs to know the epoch that their sink publishes again.
 */
public final class LogCopies {
  /** At or before the sequence number of a ledger's first record, whatever that will be. */
  private static final long FIRST_SEQUENCE = 1;

  private LogCopies() {}

  /** Of a log that nobody is writing. */
  public static byte[] save(LogReader log) {
    long waiting = log.unconsumed();
    if (waiting > 0) {
      throw new ApusException(
          ("Job '%s' has %d records waiting in '%s', which a copy would lack. Start it, and let it catch up and its"
                  + " subscribers acknowledge, or delete them with Pipeline.dropStep if that step is gone.")
              .formatted(log.job, waiting, log.name));
    }
    LogEntry last = log.last().orElseThrow().entry();
    LogEntry.Summary summary = LogSummary.of(log).summarize();
    // Only a log that never had a record lacks none.
    long retainedFrom = summary.ends().isEmpty() ? last.retainedFrom() : last.time() + 1;
    return firstEntry(last.identity(), last, summary, last.endIndex(), retainedFrom);
  }

  /**
   * The original may have numbered more records since it was copied, and an inbox's numbers are in
   * the ids by which subscribers know repeats. So the copy numbers on from the time in
   * microseconds, which is beyond them.
   */
  public static byte[] restore(byte[] saved, Instant now, long random) {
    LogEntry entry = LogEntry.fromBytes(saved);
    long index =
        Math.max(entry.offsetOf(entry.endIndex()), ChronoUnit.MICROS.between(Instant.EPOCH, now));
    return firstEntry(
        LogEntry.identityOf(random),
        entry,
        entry.summary().orElseThrow(),
        index,
        entry.retainedFrom());
  }

  /**
   * The entry that follows the last of a log in a backup. The log takes a new identity, since it is
   * about to put other records in the places of those that came after the backup.
   */
  public static byte[] fork(byte[] lastEntry, Instant now, long random) {
    LogEntry last = LogEntry.fromBytes(lastEntry);
    long offset =
        Math.max(last.offsetOf(last.endIndex()), ChronoUnit.MICROS.between(Instant.EPOCH, now));
    List<LogEntry.Fork> forks = new ArrayList<>(last.forks());
    forks.add(new LogEntry.Fork(last.identity(), last.endIndex(), offset));
    return new LogEntry(
            LogEntry.identityOf(random),
            last.time(),
            last.retainedFrom(),
            last.consumed(),
            last.summaryAt(),
            /* summary= */ Optional.empty(),
            /* partition= */ "",
            last.schema(),
            /* previousEnd= */ 0,
            last.endIndex(),
            /* count= */ 0,
            new byte[0],
            Map.of(),
            last.config(),
            /* aheadOf= */ Optional.empty(),
            forks)
        .toBytes();
  }

  private static byte[] firstEntry(
      long identity, LogEntry original, LogEntry.Summary summary, long index, long retainedFrom) {
    return new LogEntry(
            identity,
            Math.max(original.time(), retainedFrom),
            retainedFrom,
            Math.max(original.consumed(), index),
            FIRST_SEQUENCE,
            Optional.of(summary),
            /* partition= */ "",
            original.schema(),
            /* previousEnd= */ 0,
            index,
            /* count= */ 0,
            new byte[0],
            Map.of(),
            original.config(),
            /* aheadOf= */ Optional.empty(),
            /* forks= */ List.of())
        .toBytes();
  }
}
