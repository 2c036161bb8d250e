package dev.apus.internal.protocol.log;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.execution.commit.Versioned;
import dev.apus.internal.model.log.LogPosition;
import dev.apus.internal.model.log.LogSink;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One record of a log's ledger, with some of the log's records, which are numbered from 0.
 *
 * @param identity tells this log from another of its name, such as that of a job's copy
 * @param time when it was written; it never falls
 * @param retainedFrom no record that was written at or after this time is lacking; 0 if none is
 * @param summaryAt the sequence number of the latest entry with a summary, which may be this one
 * @param consumed the index before which the log's consumer is done with all
 * @param previousEnd the index after the last record of this partition before this entry, or 0
 * @param records each with its length before it
 * @param producers the last number of each producer that has sent some of them
 * @param config empty if the entry was written in format 1
 * @param aheadOf see {@link RecordOrigin}
 * @param forks the identities that the log had before it was restored from backups
 */
public record LogEntry(
    long identity,
    long time,
    long retainedFrom,
    long consumed,
    long summaryAt,
    Optional<Summary> summary,
    String partition,
    byte[] schema,
    long previousEnd,
    long firstIndex,
    int count,
    byte[] records,
    Map<String, Long> producers,
    Optional<LogConfig> config,
    Optional<String> aheadOf,
    List<Fork> forks) {
  /** What {@code consumed} is in a journaled stream. */
  static final long NO_CONSUMER = Long.MAX_VALUE;

  private static final int FORMAT = 3;
  private static final Codec<LogEntry> CODEC = Codec.ofRecord(LogEntry.class);

  /**
   * All that a writer needs of the entries before, so that it never reads the whole log.
   *
   * @param producers from the one that was heard longest ago
   * @param ends for each partition, the index after its last record
   */
  record Summary(List<Producer> producers, Map<String, Long> ends) {}

  record Producer(String id, long number) {}

  /**
   * A log that this one shares its records with, up to an index.
   *
   * @param nextOffset that of the record at the index, which is beyond any that the other log had
   */
  record Fork(long identity, long endIndex, long nextOffset) {}

  /** Makes a random number into an identity, which is odd and so never 0. */
  static long identityOf(long random) {
    return random | 1;
  }

  /**
   * A record's number from 1. It is in the ids of an inbox's records, and so jumps at a restore.
   */
  long offsetOf(long index) {
    Fork last = forks.isEmpty() ? new Fork(identity, 0, 1) : forks.get(forks.size() - 1);
    return last.nextOffset + index - last.endIndex;
  }

  /** Whether a reader at a position has had nothing but records of this log. */
  boolean continues(LogPosition position) {
    return position.identity() == identity
        || forks.stream()
            .anyMatch(
                fork -> fork.identity == position.identity() && position.index() <= fork.endIndex);
  }

  long endIndex() {
    return firstIndex + count;
  }

  byte[] toBytes() {
    return Versioned.write(FORMAT, CODEC, this, records.length + schema.length);
  }

  static LogEntry fromBytes(byte[] bytes) {
    LogEntry entry = Versioned.read(FORMAT, CODEC, inCurrentFormat(bytes));
    try {
      LogSink.checkFraming(entry.count, entry.records);
      if (entry.firstIndex < 0 || entry.endIndex() < 0) {
        throw new CodecException("its first record has the index " + entry.firstIndex);
      }
    } catch (CodecException e) {
      throw Damage.inJournal("an entry of a stream", e);
    }
    return entry;
  }

  /** Format 2 lacks the last two fields, and format 1 three. A zero byte leaves each empty. */
  private static byte[] inCurrentFormat(byte[] stored) {
    return switch (stored.length == 0 ? FORMAT : stored[0]) {
      case 1 -> Versioned.extended(stored, FORMAT, new byte[3]);
      case 2 -> Versioned.extended(stored, FORMAT, new byte[2]);
      default -> stored;
    };
  }
}
