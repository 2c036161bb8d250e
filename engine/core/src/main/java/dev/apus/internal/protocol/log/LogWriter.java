package dev.apus.internal.protocol.log;

import dev.apus.ApusException;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.model.log.LogSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes a log's next entry: which appends are new, and what may be dropped. */
final class LogWriter {
  private final LogReader log;

  private final LogConfig config;
  private final LogSummary summary;

  private List<LogEntry.Fork> forks = List.of();
  private long time;
  private long retainedFrom;
  private long summaryAt;

  /** Whether the log's last entry had another config, or there was none. */
  final boolean hasNewConfig;

  private long identity;
  private long sequence;
  private long keepFrom;
  private long endIndex;
  private long consumed;

  /**
   * Reads the end of a ledger that has just been claimed.
   *
   * @param incompleteBefore for a log that begins now, and lacks what its stream had until this
   *     time
   */
  LogWriter(LogReader log, LogSpec spec, long incompleteBefore, long random) {
    identity = LogEntry.identityOf(random);
    retainedFrom = incompleteBefore;
    this.log = log;

    sequence = log.range().last();
    keepFrom = log.range().first();
    consumed = spec.kind() == LogSpec.Kind.JOURNALED ? LogEntry.NO_CONSUMER : 0;
    Optional<LogEntry> last = log.last().map(LogReader.StoredEntry::entry);
    last.ifPresent(this::continueAfter);
    summary = last.isPresent() ? LogSummary.of(log) : new LogSummary();
    Optional<LogConfig> stored = last.flatMap(LogEntry::config);
    long remembered = stored.map(LogConfig::retentionMillis).orElse(0L);
    config =
        new LogConfig(spec.kind(), spec.retention().map(Duration::toMillis).orElse(remembered));
    hasNewConfig = !stored.equals(Optional.of(config));
  }

  long identity() {
    return identity;
  }

  long keepFrom() {
    return keepFrom;
  }

  long endIndex() {
    return endIndex;
  }

  long consumed() {
    return consumed;
  }

  /** Whether records are new, and not a repeat. An inbox's producer may leave out no number. */
  boolean admit(LogAppend append) {
    String producer = append.producer();
    if (producer == null) {
      return true;
    }
    long last = summary.lastNumberOf(producer);
    if (append.number() > last + 1 && append.isGapless()) {
      throw outOfOrder(producer, append.number());
    }
    if (append.number() > last) {
      summary.hear(producer, append.number());
    }
    return append.number() > last;
  }

  /** The next entry, of appends that were admitted and share a partition. */
  LogEntry entryOf(List<LogAppend> appends, RecordOrigin origin, long now) {
    Encoder records =
        new Encoder(appends.stream().mapToInt(append -> append.records().length).sum());
    Map<String, Long> heard = new HashMap<>();
    long firstIndex = endIndex;
    for (LogAppend append : appends) {
      records.writeRaw(append.records(), 0, append.records().length);
      endIndex += append.count();
      if (append.producer() != null) {
        heard.put(append.producer(), append.number());
      }
    }
    time = Math.max(time, now);
    sequence++;
    String partition = appends.isEmpty() ? "" : appends.get(0).partition();
    long previousEnd = summary.endOf(partition);
    int count = (int) (endIndex - firstIndex);
    summary.noteEntry(partition, count, endIndex, records.size());
    if (summaryAt < keepFrom || summary.isSummaryDue()) {
      summaryAt = sequence;
    }
    return new LogEntry(
        identity,
        time,
        retainedFrom,
        consumed,
        summaryAt,
        summaryAt == sequence ? Optional.of(summary.summarize()) : Optional.empty(),
        partition,
        origin.schema(),
        previousEnd,
        firstIndex,
        count,
        records.toByteArray(),
        heard,
        Optional.of(config),
        origin.aheadOf(),
        forks);
  }

  /** Lets go of what is consumed and old enough. Returns whether an entry must say so. */
  boolean trim(long consumedUpTo, long now) {
    boolean hasMoved = consumedUpTo > consumed;
    consumed = Math.max(consumed, consumedUpTo);
    // Entries' times never fall, so they are ahead of a clock that has been set back.
    long cutoff =
        config.retentionMillis() == 0 ? Math.max(now, time + 1) : now - config.retentionMillis();
    long first =
        log.first(entry -> entry.time() >= cutoff || entry.endIndex() > consumed)
            .map(LogReader.StoredEntry::sequence)
            .orElse(sequence + 1);
    boolean dropsRecords =
        log.oldest()
            .filter(
                oldest ->
                    oldest.sequence() < first
                        && oldest.entry().firstIndex() < Math.min(consumed, endIndex))
            .isPresent();
    if (dropsRecords) {
      keepFrom = first;
      retainedFrom = Math.max(retainedFrom, cutoff);
    }
    return dropsRecords || hasMoved;
  }

  private void continueAfter(LogEntry last) {
    identity = last.identity();
    forks = last.forks();
    time = last.time();
    retainedFrom = last.retainedFrom();
    summaryAt = last.summaryAt();
    endIndex = last.endIndex();
    consumed = last.consumed();
  }

  /** A producer that was forgotten must not be told to send again from 1. */
  private ApusException outOfOrder(String producer, long number) {
    return new ApusException(
        summary.mayHaveForgotten(producer)
            ? ("%s cannot tell whether number %d of producer '%s' is a repeat, as it remembers only the %d producers that it"
                    + " heard last. Send nothing again that was accepted, and go on from 1 under a new id.")
                .formatted(log, number, Display.of(producer), LogSummary.MAX_PRODUCERS)
            : "%s expects number %d of producer '%s', not %d. Send each producer's records in order from 1, and send one that failed again before the next."
                .formatted(log, summary.lastNumberOf(producer) + 1, Display.of(producer), number));
  }
}
