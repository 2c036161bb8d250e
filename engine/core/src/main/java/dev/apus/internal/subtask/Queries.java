package dev.apus.internal.subtask;

import dev.apus.KeyValue;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.store.Cells;
import dev.apus.internal.store.Cursor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Answers queries, and holds each answer until the epoch that it saw is durable. */
final class Queries {
  /** Askers try again, so more than this can be dropped. */
  private static final int MAX_WAITING = 4096;

  private static final int PAGE_KEYS = 2048;
  private static final long PAGE_BYTES = 2 << 20;

  private record Answer(long epoch, Query query, Query.Page page) {}

  private final StateAccess access;
  private final Cells cells;
  private final Deque<Query> waiting = new ArrayDeque<>();
  private final Deque<Answer> held = new ArrayDeque<>();

  /** Askers repeat a query until it is answered, and it is only worked out once. */
  private final Set<Query> unanswered = Collections.newSetFromMap(new IdentityHashMap<>());

  private long durableEpoch;

  Queries(StateAccess access, Cells cells) {
    this.access = access;
    this.cells = cells;
  }

  void add(Query query) {
    if (unanswered.size() < MAX_WAITING && unanswered.add(query)) {
      waiting.add(query);
    }
  }

  /** Reads the state, which is that of the given epoch so far. */
  void evaluate(long epoch, long now) {
    while (!waiting.isEmpty()) {
      Query query = waiting.removeFirst();
      if (query.answer().isDone()) {
        unanswered.remove(query);
      } else {
        access.now = Math.max(access.now, now);
        access.mode = StateAccess.Mode.READ;
        held.add(new Answer(epoch, query, answer(query)));
        access.mode = StateAccess.Mode.CLOSED;
        access.current = null;
      }
    }
    release(durableEpoch);
  }

  void release(long durable) {
    durableEpoch = durable;
    while (!held.isEmpty() && held.getFirst().epoch <= durable) {
      Answer answer = held.removeFirst();
      unanswered.remove(answer.query);
      answer.query.answer().complete(answer.page);
    }
  }

  private Query.Page answer(Query query) {
    List<KeyValue<byte[], Object>> entries = new ArrayList<>();
    if (query instanceof Query.OfKey one) {
      Cell cell = cells.cell(one.key());
      cells.enter(cell);
      read(query, cell, entries);
      cells.leave(cell);
      return new Query.Page(entries, Optional.empty());
    }
    int[] keys = {0};
    long[] bytes = {0};
    Cursor next =
        cells.pass(
            ((Query.OfKeysAfter) query).cursor(),
            cell -> {
              read(query, cell, entries);
              keys[0]++;
              bytes[0] += cell.weight;
              return keys[0] < PAGE_KEYS && bytes[0] < PAGE_BYTES;
            });
    return new Query.Page(entries, Optional.ofNullable(next));
  }

  private void read(Query query, Cell cell, List<KeyValue<byte[], Object>> entries) {
    access.current = cell;
    try {
      access.read(query.state()).ifPresent(state -> entries.add(new KeyValue<>(cell.key(), state)));
    } catch (RuntimeException e) {
      // An aggregate's result function is the user's. Its failure is the query's, not the job's.
      query.answer().completeExceptionally(e);
    }
  }
}
