package dev.apus.internal.protocol.subtask;

import dev.apus.KeyValue;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.ClockSteps;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.step.KeyedCalls;
import dev.apus.internal.execution.store.CellStore;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.time.TimeDomain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers queries, and holds each answer until the last epoch that it may depend on is durable. For
 * one key that is the epoch of its last change, and for a page the present one.
 */
final class PendingQueries {
  /** Askers try again, so more than this can be dropped, whether waiting or held. */
  private static final int MAX_WAITING = 4096;

  private static final int PAGE_KEYS = 2048;
  private static final long PAGE_BYTES = 2 << 20;

  private record HeldAnswer(long epoch, StateQuery query, StateQuery.Page page) {}

  /** A query that waits for its key to change. */
  private record Watch(StateQuery.OfChange query, long word) {}

  private final int generation;
  private final StateAccess access;
  private final CellStore cells;
  private final KeyedCalls keyed;
  private final Queue<StateQuery> waiting = new ArrayDeque<>();
  private final Queue<HeldAnswer> held =
      new PriorityQueue<>(Comparator.comparingLong(HeldAnswer::epoch));
  private final List<Watch> watches = new ArrayList<>();

  /** Askers repeat a query until it is answered, and it is only worked out once. */
  private final Set<StateQuery> unanswered = Collections.newSetFromMap(new IdentityHashMap<>());

  private long durableEpoch;

  PendingQueries(int generation, StateAccess access, CellStore cells, KeyedCalls keyed) {
    this.generation = generation;
    this.access = access;
    this.cells = cells;
    this.keyed = keyed;
  }

  void add(StateQuery query) {
    if (waiting.size() < MAX_WAITING && unanswered.add(query)) {
      waiting.add(query);
    }
  }

  /** Reads the state, which is that of the given epoch so far. */
  void evaluate(long epoch, long now) {
    while (!waiting.isEmpty()) {
      StateQuery query = waiting.remove();
      access.setClock(ClockSteps.after(access.now(), now));
      if (query.answer().isDone() || hasSeenLater(query)) {
        unanswered.remove(query);
      } else if (query instanceof StateQuery.OfKey one) {
        offer(readKey(one, one.key(), epoch));
      } else if (query instanceof StateQuery.OfKeysAfter page) {
        offer(new HeldAnswer(epoch, page, readPage(page)));
      } else if (query instanceof StateQuery.OfChange change && !answersChange(change, epoch)) {
        watch(change);
      }
    }
  }

  /** Looks for watched keys that the epoch changed. Doing it here costs records nothing. */
  void epochEnded(long epoch) {
    watches.removeIf(
        watch ->
            isAbandoned(watch)
                || (cells.lastChangeOf(watch.word, watch.query.key()) >= epoch
                    && answersChange(watch.query, epoch)));
  }

  void release(long durable) {
    durableEpoch = durable;
    while (!held.isEmpty() && held.element().epoch <= durable) {
      offer(held.remove());
    }
  }

  private void offer(HeldAnswer answer) {
    if (answer.epoch > durableEpoch && held.size() < MAX_WAITING) {
      held.add(answer);
      return;
    }
    unanswered.remove(answer.query);
    if (answer.epoch <= durableEpoch) {
      answer.query.answer().complete(answer.page);
    }
  }

  /** An incarnation that was replaced without knowing it must not take a watch back in time. */
  private boolean hasSeenLater(StateQuery query) {
    return query instanceof StateQuery.OfChange change
        && change.seen() != null
        && change.seen().isAfter(generation, durableEpoch);
  }

  private boolean answersChange(StateQuery.OfChange query, long epoch) {
    HeldAnswer answer = readKey(query, query.key(), epoch);
    StateQuery.Version version = answer.page.version();
    if (version != null && version.isOfSameState(query.seen())) {
      return false;
    }
    offer(answer);
    return true;
  }

  private void watch(StateQuery.OfChange query) {
    if (watches.size() == StateQuery.MAX_WATCHES) {
      watches.removeIf(this::isAbandoned);
    }
    if (watches.size() < StateQuery.MAX_WATCHES) {
      watches.add(new Watch(query, KeyWords.word(query.key(), query.key().length)));
    } else {
      unanswered.remove(query);
    }
  }

  private boolean isAbandoned(Watch watch) {
    return watch.query.answer().isDone() && unanswered.remove(watch.query);
  }

  private HeldAnswer readKey(StateQuery query, byte[] key, long epoch) {
    Cell cell = cells.cell(key);
    cells.enter(cell);
    long needed =
        followsWatermark(query)
            ? epoch
            : Math.max(durableEpoch, Math.min(epoch, cells.lastChangeOf(cell)));
    List<KeyValue<byte[], Object>> entries = new ArrayList<>(1);
    StateQuery.@Nullable Version[] version = {null};
    keyed.read(
        cell,
        () ->
            reading(
                query,
                () -> {
                  read(query, cell, entries);
                  if (query instanceof StateQuery.OfChange) {
                    byte[] digest = query.state().digestIn(access);
                    version[0] = new StateQuery.Version(generation, needed, digest);
                  }
                }));
    cells.leave(cell);
    return new HeldAnswer(
        needed, query, new StateQuery.Page(entries, Optional.empty(), version[0]));
  }

  private StateQuery.Page readPage(StateQuery.OfKeysAfter query) {
    List<KeyValue<byte[], Object>> entries = new ArrayList<>();
    int[] keys = {0};
    long[] bytes = {0};
    KeyCursor next =
        cells.pass(
            query.cursor(),
            cell -> {
              access.select(cell);
              reading(query, () -> read(query, cell, entries));
              access.select(null);
              keys[0]++;
              bytes[0] += cell.weight();
              return entries.size() < query.limit() && keys[0] < PAGE_KEYS && bytes[0] < PAGE_BYTES;
            });
    return new StateQuery.Page(entries, Optional.ofNullable(next));
  }

  private void read(StateQuery query, Cell cell, List<KeyValue<byte[], Object>> entries) {
    access.read(query.state()).ifPresent(found -> entries.add(new KeyValue<>(cell.key(), found)));
  }

  private void reading(StateQuery query, Runnable reads) {
    access.allow(StateAccess.Mode.READ);
    try {
      reads.run();
    } catch (RuntimeException e) {
      // An aggregate's result function is the user's. Its failure is the query's, not the job's.
      query.answer().completeExceptionally(e);
    }
    access.allow(StateAccess.Mode.CLOSED);
  }

  /** Such state expires with no change to its key, by a watermark that a crash may take back. */
  private static boolean followsWatermark(StateQuery query) {
    StateDescriptor.Expiry life = query.state().descriptor().timeToLive();
    return life != null && life.domain() == TimeDomain.EVENT_TIME;
  }
}
