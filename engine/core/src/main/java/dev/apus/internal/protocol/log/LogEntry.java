package dev.apus.internal.protocol.log;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.execution.commit.Versioned;
import dev.apus.internal.model.log.LogSink;
import java.util.Arrays;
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
    Optional<LogConfig> config) {
  /** What {@code consumed} is in a journaled stream. */
  static final long NO_CONSUMER = Long.MAX_VALUE;

  private static final int FORMAT = 2;
  private static final byte WITHOUT_CONFIG = 1;
  private static final Codec<LogEntry> CODEC = Codec.ofRecord(LogEntry.class);

  /**
   * All that a writer needs of the entries before, so that it never reads the whole log.
   *
   * @param producers from the one that was heard longest ago
   * @param ends for each partition, the index after its last record
   */
  record Summary(List<Producer> producers, Map<String, Long> ends) {}

  record Producer(String id, long number) {}

  /** Makes a random number into an identity, which is odd and so never 0. */
  static long identityOf(long random) {
    return random | 1;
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

  /** Format 1 ends before the config, and a zero byte says that it is absent. */
  private static byte[] inCurrentFormat(byte[] stored) {
    if (stored.length == 0 || stored[0] != WITHOUT_CONFIG) {
      return stored;
    }
    byte[] current = Arrays.copyOf(stored, stored.length + 1);
    current[0] = FORMAT;
    return current;
  }
}
