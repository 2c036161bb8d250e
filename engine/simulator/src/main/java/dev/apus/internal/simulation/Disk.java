package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.persistence.Fence;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.protocol.log.LedgerReader;
import dev.apus.internal.protocol.manifest.Manifest;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Ledgers in memory, behind the production {@link Fence}. They forget whatever they are let. */
final class Disk implements LedgerReader {
  private final Map<String, StoredLedger> ledgers = new TreeMap<>();

  /** The records of each ledger that has any. */
  Map<String, List<LedgerRecord>> contents() {
    Map<String, List<LedgerRecord>> contents = new TreeMap<>();
    ledgers.forEach((id, stored) -> contents.put(id, List.copyOf(stored.records.values())));
    contents.values().removeIf(List::isEmpty);
    return contents;
  }

  /** Makes a ledger lose its last records, and all trace of them. */
  void loseTail(String id, int records) {
    StoredLedger stored = requireNonNull(ledgers.get(id), id);
    IntStream.range(0, records).forEach(unused -> stored.records.pollLastEntry());
  }

  void replace(String id, long sequence, byte[] payload) {
    requireNonNull(ledgers.get(id), id).records.put(sequence, new LedgerRecord(sequence, payload));
  }

  Claim claim(String id) {
    return new Claim(ledgerOf(id));
  }

  @Override
  public Journal.Range range(String ledgerId) {
    StoredLedger stored = ledgerOf(ledgerId);
    return new Journal.Range(stored.keepFrom, stored.fence.highest());
  }

  @Override
  public List<JournalEntry> fetch(String ledgerId, long from, long to, int maxBytes) {
    StoredLedger stored = ledgerOf(ledgerId);
    if (from < stored.keepFrom) {
      throw JournalFailures.released(ledgerId, from);
    }
    LedgerRecord record = stored.records.get(from);
    return List.of(
        record == null
            ? new JournalEntry(JournalEntry.Kind.CLAIM, from, from, 0, false, new byte[0])
            : new JournalEntry(JournalEntry.Kind.RECORD, from, 0, 0, false, record.payload()));
  }

  private StoredLedger ledgerOf(String id) {
    return ledgers.computeIfAbsent(id, unused -> new StoredLedger());
  }

  private static final class StoredLedger {
    final Fence fence = new Fence();
    final NavigableMap<Long, LedgerRecord> records = new TreeMap<>();
    long keepFrom = 1;
  }

  /** One incarnation's hold on a ledger. */
  static final class Claim {
    final long sequence;
    private final StoredLedger stored;
    private long next;
    private List<LedgerRecord> earlier = List.of();

    private Claim(StoredLedger stored) {
      this.stored = stored;
      sequence = stored.fence.highest() + 1;
      next = sequence + 1;
    }

    boolean land() {
      earlier = List.copyOf(stored.records.values());
      return stored.fence.admit(sequence, true, sequence);
    }

    /** What was stored before the claim. Like a real ledger, it shows nothing of a successor's. */
    List<LedgerRecord> records() {
      return earlier;
    }

    /** The number of the last append. */
    long last() {
      return next - 1;
    }

    /** Returns the write, to be landed at any time or never. It says whether it was let in. */
    BooleanSupplier append(byte[] payload, long keepFrom) {
      long number = next++;
      return () -> {
        boolean admitted = stored.fence.admit(number, false, sequence);
        if (admitted) {
          stored.keepFrom = Math.max(stored.keepFrom, keepFrom);
          stored.records.put(number, new LedgerRecord(number, payload));
          stored.records.headMap(keepFrom).clear();
        }
        return admitted;
      };
    }

    void erase() {
      stored.records.clear();
    }
  }

  Optional<Manifest> manifestOf(String job) {
    return Optional.ofNullable(ledgers.get(Manifest.ledgerIdOf(job)))
        .map(stored -> stored.records.lastEntry())
        .map(last -> Manifest.fromBytes(last.getValue().payload()));
  }
}
