package dev.apus.internal.protocol.log;

import dev.apus.codec.Decoder;
import dev.apus.internal.model.log.LogPosition;
import dev.apus.internal.persistence.Journal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Goes through a log's records in order, as far as they are durable. It is for one thread. */
public final class LogCursor {
  /** One partition's part of the ledger. */
  interface Route {
    /** The first stretch at or after a sequence number; empty if there is none. */
    Journal.Range next(long from);

    /**
     * The index after the partition's last record, as far as is known, even if that was dropped.
     */
    long endIndex();
  }

  /** One record, which is still encoded. */
  public record Item(
      LogPosition position, long offset, long time, RecordOrigin origin, byte[] bytes) {
    public long index() {
      return position.index();
    }

    LogPosition after() {
      return new LogPosition(position.identity(), position.sequence(), position.index() + 1);
    }
  }

  /** That of a position in a log that had no entry yet. */
  private static final long NO_IDENTITY = 0;

  private final LogReader log;

  /** Null to read all partitions. */
  private final @Nullable Route route;

  private final Deque<LogReader.StoredEntry> page = new ArrayDeque<>();
  private final Deque<Item> items = new ArrayDeque<>();
  private LogPosition position;
  private long nextSequence;

  /** Set if this reads for a subscriber, which needs nothing that another has acknowledged. */
  private @Nullable LogHandle consumer;

  public LogCursor(LogReader log, LogPosition from, @Nullable Route route) {
    this.log = log;
    this.route = route;
    position = from;

    nextSequence = position.sequence();
  }

  /** It holds the first record already, so cleaning cannot take that from under it. */
  public static LogCursor fromFirstRetained(LogReader log) {
    Optional<LogReader.StoredEntry> first =
        log.oldest().flatMap(oldest -> entryFor(log, oldest.entry().firstIndex()));
    return at(log, first, first.map(stored -> stored.entry().firstIndex()).orElse(0L));
  }

  /** From a record on. It throws if that is no longer retained. */
  public static LogCursor fromIndex(LogReader log, long index) {
    Optional<LogReader.StoredEntry> found = entryFor(log, index);
    if (found.isPresent() && found.get().entry().firstIndex() > index) {
      throw log.notRetained("record " + (index + 1));
    }
    return at(log, found, index);
  }

  /**
   * From the first record that a node does not know to be consumed. Its knowledge may lag, so this
   * passes over records that were dropped as consumed, and tells the handle of them.
   */
  static LogCursor fromFirstUnconsumed(LogHandle handle) {
    long index = handle.get(LogClient::consumed);
    LogCursor cursor = at(handle.reader(), entryFor(handle.reader(), index), index);
    cursor.consumer = handle;
    return cursor;
  }

  /** The entry to begin with, which starts after the record only if that has been dropped. */
  private static Optional<LogReader.StoredEntry> entryFor(LogReader log, long index) {
    // Read after the search, this could be far past a record that has only just been appended.
    Optional<LogReader.StoredEntry> last = log.last();
    return log.first(entry -> entry.endIndex() > index).or(() -> last);
  }

  private static LogCursor at(LogReader log, Optional<LogReader.StoredEntry> first, long index) {
    if (first.isEmpty()) {
      return new LogCursor(log, new LogPosition(NO_IDENTITY, 0, index), null);
    }
    LogReader.StoredEntry stored = first.get();
    LogCursor cursor =
        new LogCursor(
            log, new LogPosition(stored.entry().identity(), stored.sequence(), index), null);
    cursor.page.add(stored);
    cursor.nextSequence++;
    return cursor;
  }

  public LogPosition position() {
    return position;
  }

  /** What {@link #next} would give. */
  @Nullable Item peek() {
    while (items.isEmpty() && (!page.isEmpty() || fetch())) {
      unpack(page.removeFirst());
    }
    return items.peekFirst();
  }

  /** Null if there is no more for now. */
  public @Nullable Item next() {
    Item item = peek();
    items.pollFirst();
    position = item == null ? position : item.after();
    return item;
  }

  private boolean fetch() {
    long endIndex = route == null ? 0 : route.endIndex();
    while (page.isEmpty()) {
      Journal.Range stretch =
          route == null
              ? new Journal.Range(nextSequence, log.range().last())
              : route.next(nextSequence);
      if (stretch.first() > stretch.last()) {
        checkNoGapBefore(endIndex);
        return false;
      }
      page.addAll(log.page(stretch.first(), stretch.last()));
      nextSequence = (page.isEmpty() ? stretch.last() : page.getLast().sequence()) + 1;
    }
    return true;
  }

  private void checkNoGapBefore(long index) {
    if (index <= position.index()) {
      return;
    }
    if (consumer == null || log.consumed() < index) {
      throw log.notRetained("all from record " + (position.index() + 1) + " on");
    }
    consumer.run(client -> client.consumeUpTo(index));
    position = new LogPosition(position.identity(), position.sequence(), index);
  }

  private void unpack(LogReader.StoredEntry stored) {
    LogEntry entry = stored.entry();
    if (position.identity() != NO_IDENTITY && !entry.continues(position)) {
      throw log.replaced();
    }
    checkNoGapBefore(route == null ? entry.firstIndex() : entry.previousEnd());

    RecordOrigin origin = new RecordOrigin(entry.schema(), entry.aheadOf());
    Decoder in = new Decoder(entry.records());
    for (long index = entry.firstIndex(); index < entry.endIndex(); index++) {
      byte[] bytes = in.readBytes();
      if (index >= position.index()) {
        items.add(
            new Item(
                new LogPosition(entry.identity(), stored.sequence(), index),
                entry.offsetOf(index),
                entry.time(),
                origin,
                bytes));
      }
    }
  }
}
