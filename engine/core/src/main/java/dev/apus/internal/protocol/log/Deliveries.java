package dev.apus.internal.protocol.log;

import dev.apus.ApusException;
import dev.apus.SubscriptionOptions;
import dev.apus.internal.contracts.util.Times;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.log.Identified;
import dev.apus.internal.persistence.failure.JournalException;
import org.jspecify.annotations.Nullable;

/**
 * Decides what one subscriber is given next: each record once, and again whenever its time is up.
 * One caller polls. Demand and acknowledgements may come from any other, so what they change is
 * only touched through the log's handle.
 */
public final class Deliveries<T> {
  /** A record to deliver, and the index by which it is acknowledged. */
  public record NumberedRecord<T>(long index, Identified<T> record) {}

  private final LogHandle log;
  private final LogRecordDecoder<Identified<T>> decoder;
  private final OpenDeliveries open = new OpenDeliveries();

  /** Null while this subscriber is not the one that is served. */
  private @Nullable LogCursor cursor;

  public Deliveries(LogHandle log) {
    this.log = log;
    decoder = new LogRecordDecoder<>(log.reader(), Unchecked.cast(log.spec().codec()));
  }

  /** Adds demand, and returns whether it is worth polling again. */
  public boolean request(long count) {
    return log.get(client -> open.request(count));
  }

  /** Returns whether it is worth polling again. */
  public boolean acknowledge(long index) {
    return log.get(
        client -> {
          boolean wasFull = !open.hasRoom();
          open.remove(index);
          client.consumeUpTo(open.first());
          return wasFull;
        });
  }

  /** Null if there is nothing until the log has news, or until {@link #nextDueAt}. */
  public @Nullable NumberedRecord<T> poll(long now) {
    try {
      if (log.get(LogClient::isServed)) {
        return next(cursor == null ? restart() : cursor, now);
      }
      log.run(LogClient::checkIsConnected);
    } catch (JournalException e) {
      throwUnlessOutage(e);
    }
    cursor = null;
    return null;
  }

  public long nextDueAt() {
    return cursor == null ? Long.MAX_VALUE : log.get(client -> open.nextDueAt());
  }

  /** Whether the last poll may have given nothing only because the server has yet to answer. */
  public boolean awaitsServer() {
    return cursor == null && log.get(client -> client.awaitsChoice() || client.isServed());
  }

  public boolean isAllAcknowledged() {
    try {
      return log.get(LogClient::consumed) >= log.reader().endIndex();
    } catch (JournalException e) {
      throwUnlessOutage(e);
      return false;
    }
  }

  private void throwUnlessOutage(JournalException failure) {
    if (!log.reader().isOutage(failure)) {
      throw failure;
    }
  }

  /** Begins at the first record that is not acknowledged. */
  private LogCursor restart() {
    LogCursor first = LogCursor.fromFirstUnconsumed(log);
    log.run(client -> open.restartAt(first.position().index()));
    cursor = first;
    return first;
  }

  private @Nullable NumberedRecord<T> next(LogCursor unread, long now) {
    while (true) {
      LogCursor.Item due = log.get(client -> open.dueBy(now));
      LogCursor.Item item = due == null && log.get(client -> open.hasRoom()) ? unread.next() : due;
      long consumed = log.get(LogClient::consumed);
      skipTo(consumed);
      if (item == null) {
        return null;
      }
      if (item.index() >= consumed) {
        long dueAt = Times.plus(now, log.spec().options().redeliverAfter().toMillis());
        log.run(client -> open.add(item, dueAt));
        return new NumberedRecord<>(item.index(), decoder.read(item));
      }
    }
  }

  /**
   * Records are consumed without this subscriber when it is cut off, and when the one that was
   * served before it acknowledges late.
   */
  private void skipTo(long consumed) {
    long lacking = log.get(client -> open.first());
    if (consumed <= lacking) {
      return;
    }
    SubscriptionOptions options = log.spec().options();
    if (options.cutsOff() && log.reader().endIndex() - lacking > options.backlog()) {
      throw new ApusException(
          "The subscriber of '%s' was cut off, since it fell more than %d records behind. Subscribe again to go on from there, or give the subscription a longer backlog."
              .formatted(log.spec().name(), options.backlog()));
    }
    log.run(
        client -> {
          open.skipTo(consumed);
          // This subscriber may have acknowledged later records already.
          client.consumeUpTo(open.first());
        });
  }
}
