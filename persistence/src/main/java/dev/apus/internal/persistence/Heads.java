package dev.apus.internal.persistence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.KeyValueBatch;
import dev.apus.internal.persistence.leveldb.LevelDb;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The durable head of every persistence id. One thread commits, and any may read.
 *
 * <p>Each commit also stores the <i>tally</i>, the sum of all heads' progress. If writes vanish
 * from the end of the journal, it falls below the high-water mark. If they vanish from the middle,
 * the heads no longer add up to it, or a ledger has a gap.
 */
final class Heads {
  /** Keeps the entries of some ledgers from being deleted, until each has been read. */
  static final class Pin {
    final SortedMap<String, Journal.Range> ranges = new TreeMap<>();
    private final Map<String, Long> unread = new ConcurrentHashMap<>();

    void noteRead(String id, long sequence) {
      unread.put(
          id, sequence < requireNonNull(ranges.get(id)).last() ? sequence + 1 : Long.MAX_VALUE);
    }
  }

  private final LevelDb database;
  private final Map<String, Head> byId = new ConcurrentHashMap<>();

  /** The snapshots that are being read. Guarded by this. */
  private final Set<Pin> pins = new HashSet<>();

  private long tally;

  private Heads(LevelDb database) {
    this.database = database;
  }

  static Heads load(LevelDb database, long highWaterMark, String subject) throws IOException {
    Heads heads = new Heads(database);
    database.scan(
        JournalKeys.FIRST_HEAD,
        JournalKeys.TALLY,
        stored -> {
          String id = JournalKeys.idOfHead(stored.key());
          Head head = Head.decode(id, stored.value());
          heads.byId.put(id, head);
          heads.tally += head.progress();
          return true;
        });
    byte[] storedTally = requireNonNullElse(database.get(JournalKeys.TALLY), encodeTally(0));
    if (!Arrays.equals(storedTally, encodeTally(heads.tally))) {
      throw JournalFailures.damaged(subject, "earlier writes are missing from its journal");
    }
    if (heads.tally < highWaterMark) {
      throw JournalFailures.damaged(subject, "the latest writes are missing from its journal");
    }
    return heads;
  }

  Head of(String id) {
    return byId.getOrDefault(id, Head.EMPTY);
  }

  Map<String, Head> all() {
    return Collections.unmodifiableMap(byId);
  }

  /** What some ledgers hold between two commits. */
  synchronized Pin pin(String prefix) {
    Pin pin = new Pin();
    byId.forEach(
        (id, head) -> {
          if (id.startsWith(prefix) && head.holdsRecords()) {
            pin.ranges.put(id, head.range());
            pin.unread.put(id, head.range().first());
          }
        });
    pins.add(pin);
    return pin;
  }

  synchronized void unpin(Pin pin) {
    pins.remove(pin);
  }

  /** The first entry that neither its ledger nor a snapshot is done with. */
  synchronized long firstNeeded(String id) {
    return pins.stream()
        .mapToLong(pin -> pin.unread.getOrDefault(id, Long.MAX_VALUE))
        .reduce(of(id).keepFrom(), Math::min);
  }

  boolean isHeldBackBy(Pin pin) {
    return pin.unread.entrySet().stream()
        .anyMatch(first -> first.getValue() < of(first.getKey()).keepFrom());
  }

  long tally() {
    return tally;
  }

  /** Syncs the batch together with the heads that it changes, and only then shows them. */
  void commit(KeyValueBatch batch, Map<String, Head> changed) throws IOException {
    long raised = tally;
    for (Map.Entry<String, Head> change : changed.entrySet()) {
      batch.put(JournalKeys.head(change.getKey()), change.getValue().encode());
      raised += change.getValue().progress() - of(change.getKey()).progress();
    }
    batch.put(JournalKeys.TALLY, encodeTally(raised));
    database.write(batch, true);
    synchronized (this) {
      byId.putAll(changed);
    }
    tally = raised;
  }

  private static byte[] encodeTally(long tally) {
    return ByteBuffer.allocate(Long.BYTES).putLong(tally).array();
  }
}
