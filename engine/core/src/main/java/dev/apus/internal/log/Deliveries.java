package dev.apus.internal.log;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Received;
import dev.apus.SubscriptionOptions;
import dev.apus.codec.Codec;
import dev.apus.internal.concurrent.Daemons;
import dev.apus.internal.concurrent.Futures;
import dev.apus.internal.persistence.JournalException;
import dev.apus.internal.state.Times;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber of a subscription, served on a thread of its own. It holds the records that are
 * delivered and not acknowledged, within bounds, and delivers each again when its time is up.
 */
final class Deliveries<T> implements Flow.Subscription {
  private static final int MAX_OPEN_RECORDS = 65_536;
  private static final long MAX_OPEN_BYTES = 16 << 20;
  private static final long LONGEST_WAIT_MILLIS = 1000;

  private record Open(LogCursor.Item item, long dueAtNanos) {}

  private record Delivery<T>(String id, T value, Runnable acknowledgement) implements Received<T> {
    @Override
    public void acknowledge() {
      acknowledgement.run();
    }
  }

  private final Supplier<LogHandle> writers;
  private final Codec<Identified<T>> codec;
  private final Flow.Subscriber<? super Received<T>> subscriber;
  private final Consumer<Deliveries<T>> onEnd;
  private final CompletableFuture<?> jobEnd;
  private final Semaphore news = new Semaphore(0);

  // Guarded by this.
  /** By index, in the order in which they fall due. */
  private final Map<Long, Open> open = new LinkedHashMap<>();

  private final NavigableSet<Long> openIndexes = new TreeSet<>();
  private long openBytes;
  private long nextIndex;
  private long demand;
  private boolean cancelled;
  private boolean closed;
  private @Nullable RuntimeException misuse;

  Deliveries(
      Supplier<LogHandle> writers,
      Codec<Identified<T>> codec,
      Flow.Subscriber<? super Received<T>> subscriber,
      CompletableFuture<?> jobEnd,
      Consumer<Deliveries<T>> onEnd) {
    this.writers = writers;
    this.codec = codec;
    this.subscriber = requireNonNull(subscriber);
    this.jobEnd = jobEnd;
    this.onEnd = onEnd;
  }

  void start(String name) {
    Daemons.named(name).newThread(this::run).start();
  }

  void refuse(ApusException reason) {
    subscriber.onSubscribe(this);
    subscriber.onError(reason);
  }

  void wake() {
    news.release();
  }

  synchronized void close() {
    closed = true;
    wake();
  }

  @Override
  public synchronized void request(long count) {
    if (count <= 0) {
      misuse =
          new IllegalArgumentException(
              "A subscriber must request more than 0 records, not " + count);
    }
    if (demand == 0 || misuse != null) {
      wake();
    }
    demand = Times.plus(demand, Math.max(0, count));
  }

  @Override
  public synchronized void cancel() {
    cancelled = true;
    onEnd.accept(this);
    wake();
  }

  private void run() {
    Throwable failure = null;
    try {
      subscriber.onSubscribe(this);
      serveInTurns(writers.get());
    } catch (InterruptedException | RuntimeException e) {
      failure = Futures.causeOf(e);
    } finally {
      onEnd.accept(this);
    }
    synchronized (this) {
      if (cancelled) {
        return;
      }
      // Closing takes the journal away from under a read.
      failure = closed && !jobEnd.isCompletedExceptionally() ? null : failure;
    }
    if (failure == null) {
      subscriber.onComplete();
    } else {
      subscriber.onError(failure);
    }
  }

  /** Returns when the job is closed, or has ended and all its records are acknowledged. */
  private void serveInTurns(LogHandle writer) throws InterruptedException {
    writer.wantTurn(true);
    try {
      while (isWanted()) {
        try {
          if (writer.hasTurn() ? serve(writer) : isOver(jobEnd.isDone(), writer)) {
            return;
          }
        } catch (JournalException e) {
          if (!writer.log().isOutage(e)) {
            throw e;
          }
        }
        awaitNews(isWanted() ? LONGEST_WAIT_MILLIS : 0);
      }
    } finally {
      writer.wantTurn(false);
    }
  }

  /** Begins at the first record that is not acknowledged. Returns whether the job's are over. */
  private boolean serve(LogHandle writer) throws InterruptedException {
    LogCursor cursor = LogCursor.fromFirstUnconsumed(writer);
    ItemReader<Identified<T>> reader = new ItemReader<>(writer.log(), codec);
    synchronized (this) {
      List.copyOf(openIndexes).forEach(this::forget);
      nextIndex = cursor.position().index();
    }
    while (isWanted() && writer.hasTurn()) {
      boolean hadEnded = jobEnd.isDone();
      boolean wantsNew = hasRoom();
      LogCursor.Item due = firstDue();
      LogCursor.Item item = due == null && wantsNew ? cursor.next() : due;
      long consumed = writer.consumed();
      passOverAllBefore(consumed, writer);
      if (item != null && item.index() < consumed) {
        continue;
      }
      if (item != null) {
        opened(item, writer.spec().options().redeliverAfter());
        Identified<T> record = reader.read(item);
        subscriber.onNext(
            new Delivery<>(record.id(), record.value(), () -> acknowledge(item.index(), writer)));
      } else if (isOver(hadEnded, writer)) {
        return true;
      } else {
        awaitNews(millisToWait());
      }
    }
    return false;
  }

  private void awaitNews(long millis) throws InterruptedException {
    if (news.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
      news.drainPermits();
    }
  }

  /** Throws the job's failure, if it had one. */
  private boolean isOver(boolean hadEnded, LogHandle writer) {
    if (hadEnded) {
      jobEnd.join();
    }
    return hadEnded && writer.consumed() >= writer.log().endIndex();
  }

  private synchronized boolean isWanted() {
    if (misuse != null) {
      throw misuse;
    }
    return !cancelled && !closed;
  }

  /**
   * Records are consumed without this subscriber when it is cut off, and when the one that had the
   * turn before it acknowledges late.
   */
  private void passOverAllBefore(long consumed, LogHandle writer) {
    long lacking = firstOpen();
    if (consumed <= lacking) {
      return;
    }
    SubscriptionOptions options = writer.spec().options();
    if (options.cutsOff() && writer.log().endIndex() - lacking > options.backlog()) {
      throw new ApusException(
          "The subscriber of '%s' was cut off, since it fell more than %d records behind. Subscribe again to go on from there, or give the subscription a longer backlog."
              .formatted(writer.spec().name(), options.backlog()));
    }
    synchronized (this) {
      List.copyOf(openIndexes.headSet(consumed)).forEach(this::forget);
      nextIndex = Math.max(nextIndex, consumed);
    }
  }

  private synchronized boolean hasRoom() {
    return demand > 0 && open.size() < MAX_OPEN_RECORDS && openBytes < MAX_OPEN_BYTES;
  }

  private synchronized LogCursor.@Nullable Item firstDue() {
    return demand > 0 && !open.isEmpty() && millisToWait() == 0
        ? open.values().iterator().next().item
        : null;
  }

  private synchronized long millisToWait() {
    if (demand == 0 || open.isEmpty()) {
      return LONGEST_WAIT_MILLIS;
    }
    long nanos = open.values().iterator().next().dueAtNanos - System.nanoTime();
    return Math.min(LONGEST_WAIT_MILLIS, Math.max(0, TimeUnit.NANOSECONDS.toMillis(nanos)));
  }

  private synchronized void opened(LogCursor.Item item, Duration patience) {
    demand--;
    forget(item.index());
    open.put(item.index(), new Open(item, System.nanoTime() + patience.toNanos()));
    openIndexes.add(item.index());
    openBytes += item.bytes().length;
    nextIndex = Math.max(nextIndex, item.index() + 1);
  }

  private synchronized void acknowledge(long index, LogHandle writer) {
    boolean wasFull = !hasRoom();
    forget(index);
    writer.consumeUpTo(firstOpen());
    if (wasFull || jobEnd.isDone()) {
      wake();
    }
  }

  private void forget(long index) {
    Open known = open.remove(index);
    if (known != null) {
      openIndexes.remove(index);
      openBytes -= known.item.bytes().length;
    }
  }

  private synchronized long firstOpen() {
    return openIndexes.isEmpty() ? nextIndex : openIndexes.first();
  }
}
