package dev.apus.internal.log;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The thread that appends to one log. It writes whatever is waiting as one entry, so a lone sender
 * never waits for company, and many share the price of a sync.
 */
final class LogWriter {
  private static final long MAX_WAITING_BYTES = 32 << 20;
  private static final int ENTRY_BYTES = 1 << 20;
  private static final long TIDY_MILLIS = 1000;

  final Log log;
  final LogSpec spec;
  private final Logs.Surroundings surroundings;
  private final boolean beginsLate;
  private final Runnable onWritten;
  private final Consumer<ApusException> onFailure;
  private final Thread thread;
  private final CompletableFuture<Long> identity = new CompletableFuture<>();

  // Guarded by this.
  private final Deque<Append> waiting = new ArrayDeque<>();
  private long waitingBytes;
  private long consumed;
  private long read;
  private boolean relaxed;
  private @Nullable ApusException refusal;

  LogWriter(
      Log log,
      LogSpec spec,
      boolean beginsLate,
      Logs.Surroundings surroundings,
      Runnable onWritten,
      Consumer<ApusException> onFailure) {
    this.beginsLate = beginsLate;
    this.onFailure = onFailure;
    this.log = log;
    this.spec = spec;
    this.surroundings = surroundings;
    this.onWritten = onWritten;
    thread = new Thread(this::run, "apus-log-" + log.job + "-" + log.name);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  /** Completes once the records are durable, on a thread that users' callbacks may have. */
  synchronized CompletableFuture<Void> append(
      String partition, int count, byte[] records, @Nullable String producer, long number) {
    if (refusal != null) {
      return CompletableFuture.failedFuture(refusal);
    }

    Append append =
        new Append(partition, count, records, producer, number, new CompletableFuture<>());
    waiting.add(append);
    waitingBytes += append.weight();
    if (waiting.size() == 1) {
      notifyAll();
    }
    return append.done();
  }

  /** Whether a sender that does not wait for its earlier sends has to be refused. */
  synchronized boolean isFull() {
    return waitingBytes >= MAX_WAITING_BYTES && refusal == null;
  }

  /** Says how far the consumer has come, which makes room in the backlog. */
  synchronized void readUpTo(long index) {
    if (index > read) {
      read = index;
      notifyAll();
    }
  }

  /** Says that the consumer will never need what is before a record. */
  synchronized void consumeUpTo(long index) {
    consumed = Math.max(consumed, index);
    readUpTo(index);
  }

  /** Waits until the log has been opened. */
  long identity() {
    try {
      return identity.join();
    } catch (CompletionException e) {
      throw new ApusException(String.valueOf(requireNonNull(e.getCause()).getMessage()), e);
    }
  }

  /** It rises by itself when a slow subscriber is cut off. */
  long consumed() {
    identity();
    synchronized (this) {
      return consumed;
    }
  }

  /** Lets the backlog pass its bound, so that a drain need not wait for a consumer. */
  synchronized void relax(boolean unbounded) {
    relaxed = unbounded || refusal != null;
    notifyAll();
  }

  /** Writes what is waiting, and refuses all that comes later. */
  void close() {
    refuse(
        new ApusException(
            "Job '"
                + log.job
                + "' is closed, so its stream '"
                + log.name
                + "' takes nothing. Start the job again."));
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void refuse(ApusException reason) {
    refusal = refusal == null ? reason : refusal;
    relax(true);
  }

  private void run() {
    List<Append> group = new ArrayList<>();
    try (Logs.Claim claim = surroundings.claim(log.ledgerId())) {
      LogState state = new LogState(log, spec, beginsLate ? System.currentTimeMillis() : 0);
      if (log.last().isEmpty()) {
        // Readers can then tell a stream that is empty from one that is not there.
        claim.append(
            state.entryOf(List.of(), System.currentTimeMillis()).toBytes(), state.keepFrom);
      }
      consumeUpTo(state.consumed);
      identity.complete(state.identity);
      long tidyAt = 0;

      for (boolean more = true; more; group.clear()) {
        more = take(group, state.endIndex, tidyAt);
        long now = System.currentTimeMillis();
        boolean hasNews = false;
        if (!more || now >= tidyAt) {
          tidyAt = now + TIDY_MILLIS;
          hasNews = tidy(state, now);
        }
        Map<Append, ApusException> refused = new HashMap<>();
        List<Append> fresh =
            group.stream().filter(append -> admit(state, append, refused)).toList();
        if (hasNews || !fresh.isEmpty()) {
          LogEntry entry = state.entryOf(fresh, now);
          claim.append(entry.toBytes(), state.keepFrom);
          log.remember(new Log.Stored(state.sequence, entry));

          cutOffIfBehind(state.endIndex);
          onWritten.run();
        }
        answer(List.copyOf(group), refused);
      }

    } catch (InterruptedException | RuntimeException | Error e) {
      fail(group, new ApusException(log + " cannot be written. " + e.getMessage(), e));
    }
  }

  private boolean tidy(LogState state, long now) {
    long before = state.consumed;
    state.consumed = consumed();
    return state.trim(now) || state.consumed != before;
  }

  private static boolean admit(LogState state, Append append, Map<Append, ApusException> refused) {
    try {
      return state.admit(append);
    } catch (ApusException reason) {
      refused.put(append, reason);
      return false;
    }
  }

  private void answer(List<Append> group, Map<Append, ApusException> refused) {
    if (!group.isEmpty()) {
      surroundings
          .callbacks()
          .execute(
              () -> {
                for (Append append : group) {
                  ApusException reason = refused.get(append);
                  if (reason == null) {
                    append.done().complete(null);
                  } else {
                    append.done().completeExceptionally(reason);
                  }
                }
              });
    }
  }

  /** Waits for appends, or until a time. Returns false once there will be no more. */
  private synchronized boolean take(List<Append> group, long endIndex, long until)
      throws InterruptedException {
    for (long left = until - System.currentTimeMillis();
        refusal == null && (waiting.isEmpty() || isBackedUp(endIndex));
        left = until - System.currentTimeMillis()) {
      if (left <= 0) {
        return true;
      }
      wait(Math.min(left, TIDY_MILLIS));
    }
    long bytes = 0;
    while (!waiting.isEmpty()
        && bytes < ENTRY_BYTES
        && (group.isEmpty() || group.get(0).partition().equals(waiting.getFirst().partition()))) {
      group.add(waiting.getFirst());
      bytes += waiting.getFirst().records().length;
      waitingBytes -= waiting.removeFirst().weight();
    }
    return refusal == null || !waiting.isEmpty();
  }

  private boolean isBackedUp(long endIndex) {
    return !relaxed
        && spec.kind() != LogSpec.Kind.JOURNALED
        && !spec.options().cutsOff()
        && endIndex - read >= spec.options().backlog();
  }

  private void cutOffIfBehind(long endIndex) {
    if (spec.options().cutsOff()) {
      consumeUpTo(endIndex - spec.options().backlog());
    }
  }

  private void fail(List<Append> group, ApusException reason) {
    refuse(reason);
    identity.completeExceptionally(reason);
    List<Append> failed = new ArrayList<>(group);
    synchronized (this) {
      failed.addAll(waiting);
      waiting.clear();
    }
    onFailure.accept(reason);
    surroundings
        .callbacks()
        .execute(() -> failed.forEach(append -> append.done().completeExceptionally(reason)));
  }
}
