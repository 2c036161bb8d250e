package dev.apus.internal.simulation;

import dev.apus.KeyValue;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.protocol.subtask.StateQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Reads one state of all the keys of a step by queries, which it repeats until they are answered.
 */
record KeyScan(Simulation simulation, String step, StateView state) {
  private static final long RETRY_MILLIS = 200;

  <R> List<KeyValue<byte[], R>> entries() {
    int subtasks = simulation.layout().step(step).orElseThrow().parallelism();
    List<KeyValue<byte[], R>> all = new ArrayList<>();
    for (int subtask = 0; subtask < subtasks; subtask++) {
      Optional<KeyCursor> cursor = Optional.of(KeyCursor.START);
      while (cursor.isPresent()) {
        StateQuery.Page page =
            ask(
                subtask,
                new StateQuery.OfKeysAfter(state, cursor.get(), new CompletableFuture<>()));
        page.entries()
            .forEach(
                entry -> all.add(new KeyValue<>(entry.key(), Unchecked.<R>cast(entry.value()))));
        cursor = page.next();
      }
    }
    return all;
  }

  private StateQuery.Page ask(int subtask, StateQuery query) {
    while (!query.answer().isDone()) {
      simulation.post(step, subtask, query);
      long retryAt = simulation.now() + RETRY_MILLIS;
      simulation.after(RETRY_MILLIS, () -> {});
      simulation.runUntil(() -> query.answer().isDone() || simulation.now() >= retryAt);
    }
    return query.answer().join();
  }
}
