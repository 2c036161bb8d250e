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

  private final Log log;
  private final LogSpec spec;
  private final byte[] schema;
  private final Map<String, Long> producers = new LinkedHashMap<>();
  long identity = new SecureRandom().nextLong() | 1;
  private long time;
  private long retainedFrom;
  private long summaryAt;

  long sequence;
  long keepFrom;
  long endIndex;
  long consumed;

  /** Reads the end of a ledger that has just been claimed. */
  LogState(Log log, LogSpec spec) {
    this.log = log;
    this.spec = spec;
    schema = Schema.CODEC.toBytes(spec.codec().schema());
    sequence = log.range().last();
    keepFrom = log.range().first();
    consumed = spec.kind() == LogSpec.Kind.JOURNALED ? Long.MAX_VALUE : 0;
    log.last().ifPresent(this::recover);
  }

  /** Whether records are new, and not a repeat. An inbox's producer may leave out no number. */
  boolean admit(Append append) {
    String producer = append.producer();
    if (producer == null) {
      return true;
    }
    long last = producers.getOrDefault(producer, 0L);
    if (append.number() > last + 1 && spec.kind() == LogSpec.Kind.INBOX) {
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
  LogEntry entryOf(List<Append> appends, boolean withSummary, long now) {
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
    summaryAt = withSummary || summaryAt == 0 ? sequence : summaryAt;
    return new LogEntry(
        identity,
        time,
        retainedFrom,
        summaryAt,
        summaryAt == sequence ? Optional.of(summary()) : Optional.empty(),
        appends.isEmpty() ? "" : appends.get(0).partition(),
        schema,
        firstIndex,
        (int) (endIndex - firstIndex),
        records.toByteArray(),
        heard);
  }

  /**
   * Lets go of what is consumed and old enough. Returns whether an entry with a summary must say
   * so.
   */
  boolean trim(long now) {
    long cutoff = now - spec.retentionMillis();

    long first =
        log.first(entry -> entry.time() >= cutoff || entry.endIndex() > consumed)
            .map(Log.Stored::sequence)
            .orElse(sequence + 1);
    boolean dropsRecords =
        log.first(entry -> true)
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
        consumed);
  }

  private void recover(Log.Stored last) {
    identity = last.entry().identity();
    time = last.entry().time();
    retainedFrom = last.entry().retainedFrom();
    summaryAt = last.entry().summaryAt();
    endIndex = last.entry().endIndex();
    LogEntry.Summary summary = log.summaryFor(last);
    summary.producers().forEach(producer -> hear(producer.id(), producer.number()));
    consumed = summary.consumed();
    for (long next = summaryAt + 1; next <= last.sequence(); ) {
      List<Log.Stored> page = log.page(next, last.sequence());
      page.forEach(stored -> stored.entry().producers().forEach(this::hear));
      next = page.get(page.size() - 1).sequence() + 1;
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
