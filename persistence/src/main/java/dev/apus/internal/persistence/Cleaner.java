package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.KeyValueBatch;
import dev.apus.internal.persistence.leveldb.LevelDb;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * The thread that deletes what lies below a durable {@code keepFrom}, and gives the disk back.
 * Readers go by the heads, so nothing depends on how far it has come.
 */
final class Cleaner implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration GRACE_AT_CLOSE = Duration.ofSeconds(2);
  private static final int WRITTEN_BYTES_PER_ROUND = 2 << 20;
  private static final int MAX_DELETION_BYTES = 128 << 10;

  /** Every writer waits while deletions are written, so among writers they come in small parts. */
  private static final int BUSY_DELETION_BYTES = 8 << 10;

  private static final Duration TURN_OF_WRITERS = Duration.ofMillis(1);

  /** A small journal is compacted whole once half of it, and at least this much, is garbage. */
  private static final int LEAST_GARBAGE_BYTES = 4 << 20;

  /** A compaction holds up syncs, so among writers a little garbage waits this long for one. */
  private static final Duration BETWEEN_SMALL_COMPACTIONS = Duration.ofSeconds(15);

  private static final int SMALL_JOURNAL_BYTES = 128 << 20;

  /** A large one is compacted by one ledger's deleted range, so that no compaction takes long. */
  private static final int RANGE_GARBAGE_BYTES = 32 << 20;

  /**
   * And by no less than this share of the journal. LevelDB puts a requested compaction before its
   * own, so frequent ones let its first level grow until each of them rewrites the whole journal.
   */
  private static final int RANGE_SHARE = 4;

  /** An entry also leaves behind a deletion marker, an old head and an old tally. */
  private static final int GARBAGE_OVERHEAD_BYTES = 128;

  private static final class Deletion {
    byte[] nextKey;
    long garbageBytes;

    Deletion(String id) {
      nextKey = JournalKeys.entry(id, 0);
    }
  }

  private final LevelDb database;
  private final LargeEntries large;
  private final Heads heads;
  private final String subject;
  private final Thread thread = Threads.daemon("cleaner", this::run);
  private final Set<String> changedIds = ConcurrentHashMap.newKeySet();
  private final AtomicLong writtenBytes = new AtomicLong();
  private volatile long deadlineNanos;
  private volatile boolean closing;

  private final Map<String, Deletion> sweeps = new HashMap<>();
  private KeyValueBatch deletions = new KeyValueBatch();
  private long garbageBytes;
  private long diskBytesAtRound;
  private long writtenBytesAtDeletion;
  private long compactionDueNanos = System.nanoTime();
  private boolean failing;

  Cleaner(LevelDb database, LargeEntries large, Heads heads, String subject) {
    this.large = large;
    this.database = database;
    this.heads = heads;
    this.subject = subject;
  }

  void start() {
    startOver();
    thread.start();
  }

  void committed(Collection<String> ids, long bytes) {
    changedIds.addAll(ids);
    if (writtenBytes.addAndGet(bytes) >= WRITTEN_BYTES_PER_ROUND) {
      LockSupport.unpark(thread);
    }
  }

  /** Cleans for a moment longer. The next open takes up whatever is left. */
  @Override
  public void close() {
    deadlineNanos = System.nanoTime() + GRACE_AT_CLOSE.toNanos();
    closing = true;
    LockSupport.unpark(thread);
    Threads.join(thread);
  }

  private void run() {
    boolean last = false;
    while (!last) {
      if (!closing) {
        LockSupport.parkNanos(INTERVAL.toNanos());
      }
      last = closing;
      writtenBytes.set(0);
      writtenBytesAtDeletion = 0;
      try {
        clean();
        failing = false;
      } catch (IOException e) {
        if (!failing) {
          LoggerFactory.getLogger(Cleaner.class)
              .warn("Cleaning is put off. {}", JournalFailures.explain(subject, e).getMessage());
        }
        failing = true;
        startOver();
      }
    }
  }

  private void startOver() {
    sweeps.clear();
    deletions = new KeyValueBatch();
    changedIds.addAll(heads.all().keySet());
  }

  private void clean() throws IOException {
    if (garbageBytes >= RANGE_GARBAGE_BYTES) {
      diskBytesAtRound = database.diskBytes();
    }
    boolean isQuiet = changedIds.isEmpty();
    for (String id : List.copyOf(changedIds)) {
      changedIds.remove(id);
      long keepFrom = heads.firstNeeded(id);
      if (keepFrom > 1) {
        large.deleteBefore(id, keepFrom);
        sweep(id, sweeps.computeIfAbsent(id, Deletion::new), keepFrom);
      }
    }
    writeDeletions();
    if (isWorthCompacting(isQuiet) && !isOutOfTime()) {
      long diskBytes = database.diskBytes();
      if (diskBytes <= SMALL_JOURNAL_BYTES && 2 * garbageBytes >= diskBytes) {
        database.compactAll();
        sweeps.values().forEach(sweep -> sweep.garbageBytes = 0);
        garbageBytes = 0;
        compactionDueNanos = System.nanoTime() + BETWEEN_SMALL_COMPACTIONS.toNanos();
      }
    }
    database.trimBookkeeping();
  }

  private boolean isWorthCompacting(boolean isQuiet) {
    boolean isDue = isQuiet || closing || System.nanoTime() - compactionDueNanos >= 0;
    return garbageBytes >= (isDue ? LEAST_GARBAGE_BYTES : RANGE_GARBAGE_BYTES);
  }

  /** Reads what it deletes, to learn how much garbage that makes. */
  private void sweep(String id, Deletion sweep, long keepFrom) throws IOException {
    byte[] end = JournalKeys.entry(id, keepFrom);
    long rangeBytes = Math.max(RANGE_GARBAGE_BYTES, diskBytesAtRound / RANGE_SHARE);
    while (Arrays.compareUnsigned(sweep.nextKey, end) < 0 && !isOutOfTime()) {
      List<LevelDb.Entry> page = database.page(sweep.nextKey, end, LedgerCursor.PAGE_BYTES);
      for (LevelDb.Entry entry : page) {
        deletions.delete(entry.key());
        long bytes = GARBAGE_OVERHEAD_BYTES + 3L * entry.key().length + entry.value().length;
        sweep.garbageBytes += bytes;
        garbageBytes += bytes;
        if (deletions.bytes() >= BUSY_DELETION_BYTES
            && writtenBytes.get() != writtenBytesAtDeletion) {
          writeDeletions();
          LockSupport.parkNanos(TURN_OF_WRITERS.toNanos());
        }
      }
      sweep.nextKey = page.isEmpty() ? end : LevelDb.after(page.get(page.size() - 1).key());
      if (sweep.garbageBytes >= rangeBytes) {
        writeDeletions();
        database.compact(JournalKeys.entry(id, 0), sweep.nextKey);
        garbageBytes -= sweep.garbageBytes;
        sweep.garbageBytes = 0;
      } else if (deletions.bytes() >= MAX_DELETION_BYTES) {
        writeDeletions();
      }
    }
  }

  /** Synced like every other write, so that only the last in the log can ever be torn. */
  private void writeDeletions() throws IOException {
    if (!deletions.isEmpty()) {
      writtenBytesAtDeletion = writtenBytes.get();
      database.write(deletions, true);
      deletions = new KeyValueBatch();
    }
  }

  private boolean isOutOfTime() {
    return closing && System.nanoTime() - deadlineNanos > 0;
  }
}
