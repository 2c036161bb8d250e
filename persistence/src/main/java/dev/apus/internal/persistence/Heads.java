package dev.apus.internal.persistence;

import static java.util.Objects.requireNonNullElse;

import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.KeyValueBatch;
import dev.apus.internal.persistence.leveldb.LevelDb;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The durable head of every persistence id. One thread commits, and any may read.
 *
 * <p>Each commit also stores the <i>tally</i>, the sum of all heads' progress. If writes vanish
 * from the end of the journal, it falls below the high-water mark. If they vanish from the middle,
 * the heads no longer add up to it, or a ledger has a gap.
 */
final class Heads {
  private final LevelDb database;
  private final Map<String, Head> byId = new ConcurrentHashMap<>();

  /** The snapshots that are being read. Guarded by this. */
  private final List<Map<String, Journal.Range>> pins = new ArrayList<>();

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

  /** What some ledgers hold between two commits, none of which is deleted until it is unpinned. */
  synchronized SortedMap<String, Journal.Range> pin(String prefix) {
    SortedMap<String, Journal.Range> ranges = new TreeMap<>();
    byId.forEach(
        (id, head) -> {
          if (id.startsWith(prefix) && head.holdsRecords()) {
            ranges.put(id, head.range());
          }
        });
    pins.add(ranges);
    return ranges;
  }

  synchronized void unpin(Map<String, Journal.Range> ranges) {
    pins.remove(ranges);
  }

  /** The first entry that neither its ledger nor a snapshot is done with. */
  synchronized long firstNeeded(String id) {
    return pins.stream()
        .flatMap(ranges -> Stream.ofNullable(ranges.get(id)))
        .mapToLong(Journal.Range::first)
        .reduce(of(id).keepFrom(), Math::min);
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
