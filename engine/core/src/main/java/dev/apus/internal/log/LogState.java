package dev.apus.internal.log;

import dev.apus.ApusException;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.text.Shown;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a log's writer knows, and how it makes the next entry. It is used on the writer's thread.
 */
final class LogState {
  static final int MAX_PRODUCERS = 10_000;

  /**
   * Summaries are so many bytes apart that they are a small part of a log, and a start reads
   * little.
   */
  private static final long LEAST_SUMMARY_DISTANCE = 1 << 20;

  private static final long SUMMARY_DISTANCE_PER_NAME = 512;
  private static final long ENTRY_OVERHEAD_BYTES = 128;

  private final Log log;
  private final LogSpec spec;
  private final byte[] schema;
  private final Map<String, Long> producers = new LinkedHashMap<>();
  long identity = new SecureRandom().nextLong() | 1;
  private long time;
  private long retainedFrom;
  private long summaryAt;
  private long bytesSinceSummary;
  private final Map<String, Long> ends = new HashMap<>();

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
    this.spec = spec;
    schema = Schema.CODEC.toBytes(spec.codec().schema());
    sequence = log.range().last();
    keepFrom = log.range().first();
    consumed = spec.kind() == LogSpec.Kind.JOURNALED ? Long.MAX_VALUE : 0;
    log.last().ifPresent(this::recover);
  }

  /** Whether the log has no entry yet, since its first has a summary. */
  boolean isNew() {
    return summaryAt == 0;
  }

  /** Whether records are new, and not a repeat. An inbox's producer may leave out no number. */
  boolean admit(Append append) {
    String producer = append.producer();
    if (producer == null) {
      return true;
    }
    long last = producers.getOrDefault(producer, 0L);
    if (append.number() > last + 1 && append.isGapless()) {
      throw new ApusException(
          "%s expects number %d of producer '%s', not %d. Send each producer's records in order from 1, and send one that failed again before the next."
              .formatted(log, last + 1, Shown.of(producer), append.number()));
    }
    if (append.number() > last) {
      hear(producer, append.number());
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
    long previousEnd = ends.getOrDefault(partition, 0L);
    if (!appends.isEmpty()) {
      ends.put(partition, endIndex);
    }
    bytesSinceSummary += records.size() + ENTRY_OVERHEAD_BYTES;
    if (summaryAt < keepFrom
        || bytesSinceSummary
            >= Math.max(
                LEAST_SUMMARY_DISTANCE,
                SUMMARY_DISTANCE_PER_NAME * (producers.size() + ends.size()))) {
      summaryAt = sequence;
      bytesSinceSummary = 0;
    }
    return new LogEntry(
        identity,
        time,
        retainedFrom,
        consumed,
        summaryAt,
        summaryAt == sequence ? Optional.of(summary()) : Optional.empty(),
        partition,
        schema,
        previousEnd,
        firstIndex,
        (int) (endIndex - firstIndex),
        records.toByteArray(),
        heard);
  }

  /** Lets go of what is consumed and old enough. Returns whether an entry must say so. */
  boolean trim(long now) {
    long cutoff = now - spec.retentionMillis();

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

  private LogEntry.Summary summary() {
    return new LogEntry.Summary(
        producers.entrySet().stream()
            .map(one -> new LogEntry.Producer(one.getKey(), one.getValue()))
            .toList(),
        Map.copyOf(ends));
  }

  private void recover(Log.Stored last) {
    identity = last.entry().identity();
    time = last.entry().time();
    retainedFrom = last.entry().retainedFrom();
    summaryAt = last.entry().summaryAt();
    endIndex = last.entry().endIndex();
    Log.Stored summarized = log.lastSummarized();
    LogEntry.Summary summary = summarized.entry().summary().orElseThrow();
    summary.producers().forEach(producer -> hear(producer.id(), producer.number()));
    ends.putAll(summary.ends());
    consumed = last.entry().consumed();
    for (long next = summarized.sequence() + 1; next <= last.sequence(); ) {
      List<Log.Stored> page = log.page(next, last.sequence());
      for (Log.Stored stored : page) {
        stored.entry().producers().forEach(this::hear);
        bytesSinceSummary += stored.entry().records().length + ENTRY_OVERHEAD_BYTES;
        if (stored.entry().count() > 0) {
          ends.put(stored.entry().partition(), stored.entry().endIndex());
        }
      }
      // It is empty if a later writer has cleaned, and then this one's first write is refused.
      next = (page.isEmpty() ? last : page.get(page.size() - 1)).sequence() + 1;
    }
  }

  private void hear(String producer, long number) {
    producers.remove(producer);
    producers.put(producer, number);
    if (producers.size() > MAX_PRODUCERS) {
      producers.remove(producers.keySet().iterator().next());
    }
  }
}
