package dev.apus.internal.drivers.journal;

import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.protocol.log.LedgerReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads one job's logs, and keeps the latest records that this node has written to each. Their
 * consumer is rarely further behind, and a read of the journal costs it more than the write did.
 */
public final class LogTails implements LedgerReader {
  private static final int BYTES_PER_LOG = 4 << 20;
  private static final int BYTES_PER_ENTRY = 128;

  private static final class Tail {
    final NavigableMap<Long, JournalEntry> entries = new TreeMap<>();
    long bytes;
  }

  private final LedgerReader journal;
  private final Map<String, Tail> tails = new HashMap<>();

  public LogTails(Journal journal) {
    this.journal = Journals.readerOf(journal);
  }

  /** Takes a record that has become durable. */
  public synchronized void add(String ledgerId, long sequence, byte[] payload) {
    Tail tail = tails.computeIfAbsent(ledgerId, unused -> new Tail());
    tail.entries.put(
        sequence, new JournalEntry(JournalEntry.Kind.RECORD, sequence, 0, 0, false, payload));
    tail.bytes += BYTES_PER_ENTRY + payload.length;
    while (tail.bytes > BYTES_PER_LOG) {
      tail.bytes -= BYTES_PER_ENTRY + tail.entries.pollFirstEntry().getValue().payload().length;
    }
  }

  @Override
  public Journal.Range range(String ledgerId) {
    return journal.range(ledgerId);
  }

  @Override
  public List<JournalEntry> fetch(String ledgerId, long from, long to, int maxBytes) {
    JournalEntry recent = find(ledgerId, from);
    return recent == null ? journal.fetch(ledgerId, from, to, maxBytes) : List.of(recent);
  }

  @Override
  public boolean isOutage(Throwable failure) {
    return journal.isOutage(failure);
  }

  private synchronized @Nullable JournalEntry find(String ledgerId, long sequence) {
    Tail tail = tails.get(ledgerId);
    return tail == null ? null : tail.entries.get(sequence);
  }
}
