package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.AtomicFile;
import dev.apus.internal.persistence.leveldb.Backend;
import dev.apus.internal.persistence.leveldb.LevelDb;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The entries of the embedded journal. No method that returns a future blocks. */
final class EntryStore implements Closeable {
  private static final int READER_THREADS = 2;
  private static final int MAX_SKIPPED_EVENTS = 1 << 16;
  private static final byte[] SKIPPED = {};

  private final String subject;
  private final LevelDb database;
  private final LargeEntries large;
  private final HighWaterMark mark;
  private final Heads heads;
  private final Cleaner cleaner;
  private final GroupCommitter committer;

  /** After the close, a read fails at once, so the caller may as well run it. */
  private final ExecutorService readers =
      new ThreadPoolExecutor(
          READER_THREADS,
          READER_THREADS,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          work -> Threads.daemon("reader", work),
          (work, closedPool) -> work.run());

  private EntryStore(LevelDb database, LargeEntries large, HighWaterMark mark, String subject)
      throws IOException {
    this.subject = subject;
    this.large = large;
    this.database = database;
    this.mark = mark;
    this.heads = Heads.load(database, mark.value(), subject);
    this.cleaner = new Cleaner(database, large, heads, subject);
    this.committer = new GroupCommitter(heads, mark, cleaner, subject);
    cleaner.start();
    committer.start();
  }

  static EntryStore open(Backend backend, StateFolder folder, String subject) throws IOException {
    // The mark is created first, so a journal without one has lost it.
    if (Stream.of(folder.highWaterMark(), folder.journal(), folder.largeEntries())
        .noneMatch(Files::exists)) {
      HighWaterMark.create(folder.highWaterMark());
    }
    HighWaterMark mark = HighWaterMark.open(folder.highWaterMark());
    try {
      LevelDb database = LevelDb.open(backend, folder.journal(), mark.value() == 0);
      try {
        AtomicFile.syncEntryOf(folder.journal());
        return new EntryStore(database, new LargeEntries(folder.largeEntries()), mark, subject);
      } catch (IOException | RuntimeException e) {
        database.close();
        throw e;
      }
    } catch (IOException | RuntimeException e) {
      mark.close();
      throw e;
    }
  }

  /** Stores a ledger's entry, if its fence admits it. */
  CompletableFuture<?> append(String id, JournalEntry entry) {
    return append(id, entry, head -> head);
  }

  /** Stores the first entry that is kept of a ledger from elsewhere, under an id that is unused. */
  CompletableFuture<?> begin(String id, JournalEntry first) {
    return append(id, first, head -> head.before(id, first));
  }

  private CompletableFuture<?> append(String id, JournalEntry entry, UnaryOperator<Head> before) {
    byte[] small = entry.payload().length < LargeEntries.LEAST_BYTES ? entry.encode() : null;
    return committer.submit(
        id,
        entry.seal(),
        (head, batch) -> {
          Head admitted = before.apply(head).admit(id, entry);
          Chunks.put(batch, id, entry.sequence(), small == null ? writeLarge(id, entry) : small);
          return admitted;
        });
  }

  /**
   * Stores another actor's serialized events atomically. Pekko skips the number of an event that
   * was rejected, so each such number gets an empty entry, and a gap always means damage.
   */
  CompletableFuture<?> appendEvents(String id, NavigableMap<Long, byte[]> events) {
    return committer.submit(
        id,
        false,
        (head, batch) -> {
          Head admitted = head.admitEvents(id, events.firstKey(), events.lastKey());
          if (admitted.highest() - head.highest() - events.size() > MAX_SKIPPED_EVENTS) {
            throw JournalFailures.unavailable(
                JournalFailures.ledger(id),
                "cannot skip from " + head.highest() + " to " + events.lastKey());
          }
          for (long sequence = head.highest() + 1; sequence <= admitted.highest(); sequence++) {
            byte[] event = events.getOrDefault(sequence, SKIPPED);
            Chunks.put(
                batch,
                id,
                sequence,
                new JournalEntry(JournalEntry.Kind.EVENT, sequence, 0, 0, false, event).encode());
          }
          return admitted;
        });
  }

  CompletableFuture<?> releaseUpTo(String id, long sequence) {
    return committer.submit(id, false, (head, batch) -> head.releaseUpTo(sequence));
  }

  /** Waits its turn behind any write that an earlier incarnation left in flight. */
  CompletableFuture<Long> highest(String id) {
    return committer.submit(id, false, (head, batch) -> head).thenApply(Head::highest);
  }

  /** Where to call the methods that block. */
  Executor readers() {
    return readers;
  }

  /** As {@link Journal#fetch}, on the caller's thread. */
  List<JournalEntry> page(String id, long from, long to, int maxBytes) {
    List<JournalEntry> page = page(id, from, to, maxBytes, sequence -> requireKept(id, sequence));
    requireKept(id, from);
    return page;
  }

  /** See {@link Journal#withSnapshot}. Entries never change, so their heads are all it takes. */
  <T> T withSnapshot(String prefix, Function<JournalSnapshot, T> reading) {
    Heads.Pin pin = heads.pin(prefix);
    try {
      return reading.apply(
          new JournalSnapshot() {
            @Override
            public SortedMap<String, Journal.Range> ledgers() {
              return pin.ranges;
            }

            @Override
            public List<JournalEntry> fetch(String id, long from, long to, int maxBytes) {
              checkRoomFor(pin);
              List<JournalEntry> page = page(id, from, to, maxBytes, sequence -> {});
              page.forEach(entry -> pin.noteRead(id, entry.sequence()));
              cleaner.committed(List.of(id), 0);
              return page;
            }
          });
    } finally {
      heads.unpin(pin);
      cleaner.committed(pin.ranges.keySet(), 0);
    }
  }

  /** A snapshot that keeps entries from being deleted gives up before the writers would have to. */
  private void checkRoomFor(Heads.Pin pin) {
    try {
      if (heads.isHeldBackBy(pin)) {
        database.requireSpareRoom();
      }
    } catch (IOException e) {
      throw JournalFailures.explain(subject, e);
    }
  }

  private List<JournalEntry> page(
      String id, long from, long to, int maxBytes, LongConsumer checkKept) {
    List<JournalEntry> page = new ArrayList<>();
    try {
      long bytes = 0;
      for (Chunks.Whole entry : Chunks.page(database, id, from, to, maxBytes)) {
        byte[] stored =
            LargeEntries.isStub(entry.stored()) ? readLarge(id, entry, checkKept) : entry.stored();
        page.add(JournalEntry.decode(id, stored));
        bytes += stored.length;
        if (bytes >= maxBytes) {
          break;
        }
      }
    } catch (IOException e) {
      throw JournalFailures.explain(JournalFailures.ledger(id), e);
    }
    return page;
  }

  /** Visits the entries of an inclusive range that are still kept, until {@code each} declines. */
  void replay(String id, long from, long to, Predicate<JournalEntry> each) {
    Head head = heads.of(id);
    LedgerCursor cursor =
        new LedgerCursor(id, Math.max(from, head.keepFrom()), Math.min(to, head.highest()));
    while (!cursor.isDone()) {
      List<JournalEntry> page = page(id, cursor.next(), cursor.last(), LedgerCursor.PAGE_BYTES);
      cursor.advance(page);
      for (JournalEntry entry : page) {
        if (!each.test(entry)) {
          return;
        }
      }
    }
  }

  Journal.Range range(String id) {
    return heads.of(id).range();
  }

  SortedSet<String> ledgerIds() {
    SortedSet<String> ids = new TreeSet<>();
    for (Map.Entry<String, Head> head : heads.all().entrySet()) {
      if (head.getValue().holdsRecords()) {
        ids.add(head.getKey());
      }
    }
    return ids;
  }

  @Override
  public void close() throws IOException {
    try (mark;
        database) {
      committer.close();
      cleaner.close();
    } finally {
      readers.shutdown();
    }
  }

  private byte[] writeLarge(String id, JournalEntry entry) {
    try {
      database.requireWritable(entry.payload().length);
      return large.write(id, entry);
    } catch (IOException e) {
      throw JournalFailures.explain(JournalFailures.ledger(id), e);
    }
  }

  private byte[] readLarge(String id, Chunks.Whole stub, LongConsumer checkKept)
      throws IOException {
    Optional<byte[]> stored = large.read(id, stub.sequence(), stub.stored());
    checkKept.accept(stub.sequence());
    return stored.orElseThrow(
        () ->
            JournalFailures.damaged(
                JournalFailures.ledger(id),
                large.fileOf(id, stub.sequence()) + " is missing or was changed"));
  }

  /** Asked after reading, or the cleaner's work could be taken for damage. */
  private void requireKept(String id, long sequence) {
    if (sequence < heads.of(id).keepFrom()) {
      throw JournalFailures.released(id, sequence);
    }
  }
}
