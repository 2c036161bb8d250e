package dev.apus.internal.log;

import dev.apus.ApusException;
import dev.apus.internal.concurrent.Daemons;
import dev.apus.internal.concurrent.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The thread that appends to one log. It writes whatever is waiting as one entry, so a lone sender
 * never waits for company, and many share the price of a sync.
 */
final class LogWriter extends LogHandle {
  private static final long TIDY_MILLIS = 1000;

  private final Logs.Surroundings surroundings;
  private final boolean beginsLate;
  private final Runnable onWritten;
  private final Consumer<ApusException> onFailure;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  LogWriter(
      Log log,
      LogSpec spec,
      boolean beginsLate,
      Logs.Surroundings surroundings,
      Runnable onWritten,
      Consumer<ApusException> onFailure) {
    super(log, spec);
    this.beginsLate = beginsLate;
    this.onFailure = onFailure;
    this.surroundings = surroundings;
    this.onWritten = onWritten;
  }

  void start() {
    Daemons.named("apus-log-" + log.job + "-" + log.name).newThread(this::run).start();
  }

  @Override
  CompletableFuture<Void> enqueue(Append append) {
    if (waiting.isEmpty()) {
      notifyAll();
    }
    return waiting.add(append);
  }

  @Override
  void consumerMoved() {
    notifyAll();
  }

  boolean isOpen() {
    return identity.isDone() && !identity.isCompletedExceptionally();
  }

  /** Whether an append that failed may have been refused for that alone, and not on its merits. */
  synchronized boolean isStopping() {
    return refusal != null;
  }

  @Override
  void close() {
    Futures.endsWithin(stop(), Duration.ofNanos(Long.MAX_VALUE));
  }

  /** As {@link #close}, without waiting. */
  CompletableFuture<Void> stop() {
    refuse(log.closed());
    return ended;
  }

  private void run() {
    List<Waiting.Sent> group = new ArrayList<>();
    try (Logs.Claim claim = surroundings.claim(log.ledgerId())) {
      LogState state = new LogState(log, spec, beginsLate ? surroundings.now() : 0);
      if (state.hasNewTerms) {
        // This also lets readers tell a stream that is empty from one that is not there.
        claim.append(state.entryOf(List.of(), surroundings.now()).toBytes(), state.keepFrom);
      }
      consumeUpTo(state.consumed);
      identity.complete(state.identity);
      onWritten.run();
      long tidiedAt = 0;
      for (boolean more = true; more; group.clear()) {
        more = take(group, state.endIndex, tidiedAt);
        long now = surroundings.now();
        boolean hasNews = false;
        if (!more || untilTidying(tidiedAt, now) <= 0) {
          tidiedAt = now;
          hasNews = tidy(state, now);
        }
        Map<Integer, ApusException> refused = new HashMap<>();
        List<Append> fresh = admit(state, group, refused);
        if (hasNews || !fresh.isEmpty()) {
          LogEntry entry = state.entryOf(fresh, now);
          claim.append(entry.toBytes(), state.keepFrom);
          log.remember(new Log.Stored(state.sequence, entry));
          cutOffIfBehind(state.endIndex);
          onWritten.run();
        }
        if (!group.isEmpty()) {
          List<Waiting.Sent> written = List.copyOf(group);
          surroundings.callbacks().execute(() -> Waiting.answer(written, refused));
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      fail(group, new ApusException(log + " cannot be written. " + e.getMessage(), e));
    } finally {
      ended.complete(null);
    }
  }

  private boolean tidy(LogState state, long now) {
    long before = state.consumed;
    state.consumed = consumed();
    return state.trim(now) || state.consumed != before;
  }

  private static List<Append> admit(
      LogState state, List<Waiting.Sent> group, Map<Integer, ApusException> refused) {
    List<Append> fresh = new ArrayList<>();
    for (int i = 0; i < group.size(); i++) {
      try {
        if (state.admit(group.get(i).append())) {
          fresh.add(group.get(i).append());
        }
      } catch (ApusException reason) {
        refused.put(i, reason);
      }
    }
    return fresh;
  }

  /** Waits for appends, or until it is time to tidy. Returns false once there will be no more. */
  private synchronized boolean take(List<Waiting.Sent> group, long endIndex, long tidiedAt)
      throws InterruptedException {
    for (long left = untilTidying(tidiedAt, surroundings.now());
        refusal == null && (waiting.isEmpty() || isBackedUp(endIndex));
        left = untilTidying(tidiedAt, surroundings.now())) {
      if (left <= 0) {
        return true;
      }
      wait(left);
    }
    group.addAll(waiting.takeGroup(Integer.MAX_VALUE));
    return refusal == null || !waiting.isEmpty();
  }

  /** It is due at once if the clock has been set back. */
  private static long untilTidying(long tidiedAt, long now) {
    return now < tidiedAt ? 0 : tidiedAt + TIDY_MILLIS - now;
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

  private void fail(List<Waiting.Sent> group, ApusException reason) {
    refuse(reason);
    identity.completeExceptionally(reason);
    List<Waiting.Sent> failed = new ArrayList<>(group);
    synchronized (this) {
      failed.addAll(waiting.takeAll());
    }
    onFailure.accept(reason);
    surroundings.callbacks().execute(() -> Waiting.fail(failed, reason));
  }
}
