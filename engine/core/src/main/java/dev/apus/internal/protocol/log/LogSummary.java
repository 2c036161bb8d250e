package dev.apus.internal.protocol.log;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What outlasts a log's records: its producers' last numbers, and its partitions' ends. */
final class LogSummary {
  static final int MAX_PRODUCERS = 10_000;

  /**
   * Summaries are so many bytes apart that they are a small part of a log, and a start reads
   * little.
   */
  private static final long LEAST_SUMMARY_DISTANCE = 1 << 20;

  private static final long SUMMARY_DISTANCE_PER_NAME = 512;
  private static final long ENTRY_OVERHEAD_BYTES = 128;

  /** From the one that was heard longest ago. */
  private final Map<String, Long> producers = new LinkedHashMap<>();

  private final Map<String, Long> ends = new HashMap<>();
  private long bytesSinceSummary;

  /** Reads the last summary of a log that has entries, and those after it. */
  static LogSummary of(LogReader log) {
    LogSummary known = new LogSummary();
    LogReader.StoredEntry summarized = log.lastSummarized();
    LogEntry.Summary summary = summarized.entry().summary().orElseThrow();
    summary.producers().forEach(producer -> known.hear(producer.id(), producer.number()));
    known.ends.putAll(summary.ends());
    long last = log.range().last();
    for (List<LogReader.StoredEntry> page = log.page(summarized.sequence() + 1, last);
        !page.isEmpty();
        page = log.page(page.get(page.size() - 1).sequence() + 1, last)) {
      for (LogReader.StoredEntry stored : page) {
        LogEntry entry = stored.entry();
        entry.producers().forEach(known::hear);
        known.noteEntry(entry.partition(), entry.count(), entry.endIndex(), entry.records().length);
      }
    }
    return known;
  }

  /** 0 if the producer is new, or was forgotten. */
  long lastNumberOf(String producer) {
    return producers.getOrDefault(producer, 0L);
  }

  boolean mayHaveForgotten(String producer) {
    return producers.size() == MAX_PRODUCERS && !producers.containsKey(producer);
  }

  void hear(String producer, long number) {
    producers.remove(producer);
    producers.put(producer, number);
    if (producers.size() > MAX_PRODUCERS) {
      producers.remove(producers.keySet().iterator().next());
    }
  }

  long endOf(String partition) {
    return ends.getOrDefault(partition, 0L);
  }

  void noteEntry(String partition, int count, long endIndex, int bytes) {
    if (count > 0) {
      ends.put(partition, endIndex);
    }
    bytesSinceSummary += bytes + ENTRY_OVERHEAD_BYTES;
  }

  boolean isSummaryDue() {
    long names = (long) producers.size() + ends.size();
    return bytesSinceSummary >= Math.max(LEAST_SUMMARY_DISTANCE, SUMMARY_DISTANCE_PER_NAME * names);
  }

  /** The distance to the next one counts from here. */
  LogEntry.Summary summarize() {
    bytesSinceSummary = 0;
    return new LogEntry.Summary(
        producers.entrySet().stream()
            .map(one -> new LogEntry.Producer(one.getKey(), one.getValue()))
            .toList(),
        Map.copyOf(ends));
  }
}
