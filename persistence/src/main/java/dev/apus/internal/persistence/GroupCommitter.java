package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.KeyValueBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that changes heads. It takes whatever is waiting and syncs it as one write, so a lone
 * writer never waits for company, and many share the price of a sync.
 */
final class GroupCommitter implements AutoCloseable {
  private static final int MAX_GROUP_BYTES = 4 << 20;
  private static final long MARK_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * Disks that ration their operations, as cloud ones do, stall for many milliseconds once the
   * ration is used up. So after a burst, syncs keep this far apart, and more writers share each.
   */
  private static final long SYNC_SPACING_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

  private static final long BURST_NANOS = 32 * SYNC_SPACING_NANOS;

  interface BatchUpdate {
    /** Adds its entries to the batch and returns the new head, or throws having added nothing. */
    Head apply(Head head, KeyValueBatch batch);
  }

  private record Request(
      String id, boolean seal, BatchUpdate update, CompletableFuture<Head> done) {}

  private record FencedRequest(Request request, Head head) {}

  private static final Request STOP =
      new Request("", false, (head, batch) -> head, new CompletableFuture<>());

  private final Heads heads;
  private final HighWaterMark mark;
  private final Cleaner cleaner;
  private final String subject;
  private final Thread thread = Threads.daemon("writer", this::run);

  /** Bounded by the number of persistent actors, since each waits for its answer. */
  private final BlockingQueue<Request> waiting = new LinkedBlockingQueue<>();

  private @Nullable JournalException refusal;
  private long syncDueNanos = System.nanoTime();
  private long markDueNanos = System.nanoTime();

  GroupCommitter(Heads heads, HighWaterMark mark, Cleaner cleaner, String subject) {
    this.heads = heads;
    this.mark = mark;
    this.cleaner = cleaner;
    this.subject = subject;
  }

  void start() {
    thread.start();
  }

  /** Completes with the new head once it is durable. Updates are applied in order. */
  synchronized CompletableFuture<Head> submit(String id, boolean seal, BatchUpdate update) {
    if (refusal != null) {
      return CompletableFuture.failedFuture(refusal);
    }
    Request request = new Request(id, seal, update, new CompletableFuture<>());
    waiting.add(request);
    return request.done();
  }

  /** Commits what is waiting, and raises the mark to the end. */
  @Override
  public void close() {
    refuse(JournalFailures.closed(subject));
    waiting.add(STOP);
    Threads.join(thread);
  }

  private synchronized void refuse(JournalException reason) {
    if (refusal == null) {
      refusal = reason;
    }
  }

  private void run() {
    List<FencedRequest> group = new ArrayList<>();
    try {
      for (Request first = awaitRequest(); !STOP.equals(first); first = awaitRequest()) {
        if (first != null) {
          awaitTurn();
          commit(first, group);
          group.clear();
        }
        if (System.nanoTime() - markDueNanos >= 0) {
          raiseMark();
        }
      }
      raiseMark();
    } catch (IOException | InterruptedException | RuntimeException | Error fatal) {
      // Even after running out of memory, nobody may be left waiting.
      JournalException failure = JournalFailures.explain(subject, fatal);
      refuse(failure);
      group.forEach(admitted -> admitted.request().done().completeExceptionally(failure));
      waiting.forEach(request -> request.done().completeExceptionally(failure));
    }
  }

  private void awaitTurn() {
    long early = syncDueNanos - System.nanoTime();
    if (early > 0) {
      LockSupport.parkNanos(early);
    }
    syncDueNanos += SYNC_SPACING_NANOS + Math.max(0, -early - BURST_NANOS);
  }

  /** Null if the mark falls due first. */
  private @Nullable Request awaitRequest() throws InterruptedException {
    return waiting.poll(markDueNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  private void commit(Request first, List<FencedRequest> group) throws IOException {
    KeyValueBatch batch = new KeyValueBatch();
    Map<String, Head> changed = new HashMap<>();
    for (Request request = first; request != null; request = nextToJoin(batch)) {
      Head before = changed.getOrDefault(request.id(), heads.of(request.id()));
      try {
        Head after = request.update().apply(before, batch);
        group.add(new FencedRequest(request, after));
        if (!after.equals(before)) {
          changed.put(request.id(), after);
        }
      } catch (JournalException refused) {
        request.done().completeExceptionally(refused);
      } catch (RuntimeException | Error fatal) {
        // It is neither waiting nor in the group, and may have left a part of itself in the batch.
        request.done().completeExceptionally(JournalFailures.explain(subject, fatal));
        throw fatal;
      }
    }
    try {
      if (!changed.isEmpty()) {
        heads.commit(batch, changed);
      }
    } catch (IOException e) {
      JournalException failure = JournalFailures.explain(subject, e);
      group.forEach(admitted -> admitted.request().done().completeExceptionally(failure));
      return;
    }
    acknowledge(group, false);
    if (group.stream().anyMatch(admitted -> admitted.request().seal())) {
      raiseMark();
      acknowledge(group, true);
    }
    cleaner.committed(changed.keySet(), batch.bytes());
  }

  private @Nullable Request nextToJoin(KeyValueBatch batch) {
    Request next = waiting.peek();
    boolean joins = next != null && !STOP.equals(next) && batch.bytes() < MAX_GROUP_BYTES;
    return joins ? waiting.poll() : null;
  }

  private static void acknowledge(List<FencedRequest> group, boolean sealed) {
    for (FencedRequest admitted : group) {
      if (admitted.request().seal() == sealed) {
        admitted.request().done().complete(admitted.head());
      }
    }
  }

  private void raiseMark() throws IOException {
    mark.raiseTo(heads.tally());
    markDueNanos = System.nanoTime() + MARK_INTERVAL_NANOS;
  }
}
