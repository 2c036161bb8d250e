package dev.apus.internal.log;

import dev.apus.ApusException;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.text.Shown;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a log's writer knows, and how it makes the next entry. It is used on the writer's thread.
 */
final class LogState {
  private final Log log;
  private final byte[] schema;
  private final LogTerms terms;
  private final LogMemory memory;
  private long time;
  private long retainedFrom;
  private long summaryAt;

  /** Whether the log's last entry had other terms, or there was none. */
  final boolean hasNewTerms;

  long identity = LogEntry.newIdentity();
  long sequence;
  long keepFrom;
  long endIndex;
  long consumed;

  /**
   * Reads the end of a ledger that has just been claimed.
   *
   * @param incompleteBefore for a log that begins now, and lacks what its stream had until this
   *     time
   */
  LogState(Log log, LogSpec spec, long incompleteBefore) {
    retainedFrom = incompleteBefore;
    this.log = log;
    schema = Schema.CODEC.toBytes(spec.codec().schema());
    sequence = log.range().last();
    keepFrom = log.range().first();
    consumed = spec.kind() == LogSpec.Kind.JOURNALED ? LogEntry.NO_CONSUMER : 0;
    Optional<LogEntry> last = log.last().map(Log.Stored::entry);
    last.ifPresent(this::continueAfter);
    memory = last.isPresent() ? LogMemory.of(log) : new LogMemory();
    Optional<LogTerms> stored = last.flatMap(LogEntry::terms);
    long remembered = stored.map(LogTerms::retentionMillis).orElse(0L);
    terms = new LogTerms(spec.kind(), spec.retention().map(Duration::toMillis).orElse(remembered));
    hasNewTerms = !stored.equals(Optional.of(terms));
  }

  /** Whether records are new, and not a repeat. An inbox's producer may leave out no number. */
  boolean admit(Append append) {
    String producer = append.producer();
    if (producer == null) {
      return true;
    }
    long last = memory.lastNumberOf(producer);
    if (append.number() > last + 1 && append.isGapless()) {
      throw outOfOrder(producer, append.number());
    }
    if (append.number() > last) {
      memory.hear(producer, append.number());
    }
    return append.number() > last;
  }

  /** The next entry, of appends that were admitted and share a partition. */
  LogEntry entryOf(List<Append> appends, long now) {
    Encoder records =
        new Encoder(appends.stream().mapToInt(append -> append.records().length).sum());
    Map<String, Long> heard = new HashMap<>();
    long firstIndex = endIndex;
    for (Append append : appends) {
      records.writeRaw(append.records(), 0, append.records().length);
      endIndex += append.count();
      if (append.producer() != null) {
        heard.put(append.producer(), append.number());
      }
    }
    time = Math.max(time, now);
    sequence++;
    String partition = appends.isEmpty() ? "" : appends.get(0).partition();
    long previousEnd = memory.endOf(partition);
    int count = (int) (endIndex - firstIndex);
    memory.noteEntry(partition, count, endIndex, records.size());
    if (summaryAt < keepFrom || memory.isSummaryDue()) {
      summaryAt = sequence;
    }
    return new LogEntry(
        identity,
        time,
        retainedFrom,
        consumed,
        summaryAt,
        summaryAt == sequence ? Optional.of(memory.summarize()) : Optional.empty(),
        partition,
        schema,
        previousEnd,
        firstIndex,
        count,
        records.toByteArray(),
        heard,
        Optional.of(terms));
  }

  /** Lets go of what is consumed and old enough. Returns whether an entry must say so. */
  boolean trim(long now) {
    // Entries' times never fall, so they are ahead of a clock that has been set back.
    long cutoff =
        terms.retentionMillis() == 0 ? Math.max(now, time + 1) : now - terms.retentionMillis();
    long first =
        log.first(entry -> entry.time() >= cutoff || entry.endIndex() > consumed)
            .map(Log.Stored::sequence)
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
    return dropsRecords;
  }

  private void continueAfter(LogEntry last) {
    identity = last.identity();
    time = last.time();
    retainedFrom = last.retainedFrom();
    summaryAt = last.summaryAt();
    endIndex = last.endIndex();
    consumed = last.consumed();
  }

  /** A producer that was forgotten must not be told to send again from 1. */
  private ApusException outOfOrder(String producer, long number) {
    return new ApusException(
        memory.mayHaveForgotten(producer)
            ? ("%s cannot tell whether number %d of producer '%s' is a repeat, as it remembers only the %d producers that it"
                    + " heard last. Send nothing again that was accepted, and go on from 1 under a new id.")
                .formatted(log, number, Shown.of(producer), LogMemory.MAX_PRODUCERS)
            : "%s expects number %d of producer '%s', not %d. Send each producer's records in order from 1, and send one that failed again before the next."
                .formatted(log, memory.lastNumberOf(producer) + 1, Shown.of(producer), number));
  }
}
