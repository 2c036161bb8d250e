package dev.apus.internal.drivers.query;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.apus.KeyValue;
import dev.apus.StoredState.Row;
import dev.apus.codec.Codec;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.execution.state.StateText;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.protocol.subtask.StateQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** One search for a key that is given as text, through every keyed state of a job in turn. */
final class KeyLookUp {
  private final QueryRetrier asker;
  private final String key;
  private final Executor callbacks;
  private final List<Row> rows = new ArrayList<>();
  private final CompletableFuture<List<Row>> result = new CompletableFuture<>();
  private volatile CompletableFuture<?> asked = completedFuture(null);

  private KeyLookUp(QueryRetrier asker, String key, Executor callbacks) {
    this.asker = asker;
    this.key = key;
    this.callbacks = callbacks;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callbacks pass the outcome on, and tidy up.
  static CompletableFuture<List<Row>> start(
      Graph graph, QueryRetrier asker, String key, Executor callbacks) {
    KeyLookUp search = new KeyLookUp(asker, key, callbacks);
    CompletableFuture<Void> done = completedFuture(null);
    for (Step step : graph.steps()) {
      for (StateDescriptor state : step.states()) {
        if (state.kind().isKeyed() && state.kind().isUsers()) {
          done = done.thenCompose(unused -> search.through(step, StateView.asStored(state)));
        }
      }
    }
    done.whenComplete(
        (unused, failure) -> {
          if (failure == null) {
            search.result.complete(List.copyOf(search.rows));
          } else {
            search.result.completeExceptionally(failure);
          }
        });
    search.result.whenComplete((found, failure) -> search.asked.cancel(false));
    return search.result;
  }

  private CompletableFuture<Void> through(Step step, StateView state) {
    Schema keys = requireNonNull(step.keys()).schema();
    if (keys.equals(Codec.STRING.schema())) {
      return fetch(step, state, Codec.STRING.toBytes(key));
    }
    try {
      if (keys.equals(Codec.LONG.schema())) {
        return fetch(step, state, Codec.LONG.toBytes(Long.parseLong(key)));
      }
      if (keys.equals(Codec.INT.schema())) {
        return fetch(step, state, Codec.INT.toBytes(Integer.parseInt(key)));
      }
    } catch (NumberFormatException e) {
      return completedFuture(null);
    }
    return scan(step, state, KeyCursor.START);
  }

  private CompletableFuture<Void> fetch(Step step, StateView state, byte[] bytes) {
    StateQuery query = new StateQuery.OfKey(state, bytes, new CompletableFuture<>());
    return awaited(asker.askOwnerOf(step.name(), bytes, query))
        .thenAccept(page -> page.entries().forEach(entry -> add(step, state, entry)));
  }

  private CompletableFuture<Void> scan(Step step, StateView state, KeyCursor from) {
    return awaited(new StateScan(step.name(), state, asker).page(from, Integer.MAX_VALUE))
        .thenCompose(
            page -> {
              Optional<KeyValue<byte[], Object>> found =
                  page.entries().stream().filter(entry -> keyOf(step, entry).equals(key)).findAny();
              found.ifPresent(entry -> add(step, state, entry));
              return found.isPresent() || page.next().isEmpty()
                  ? completedFuture(null)
                  : scan(step, state, page.next().get());
            });
  }

  /** Answers are shown, by users' codecs, among the callbacks. */
  private CompletableFuture<StateQuery.Page> awaited(CompletableFuture<StateQuery.Page> answer) {
    asked = answer;
    if (result.isDone()) {
      answer.cancel(false);
      throw new CancellationException();
    }
    return answer.whenCompleteAsync((page, failure) -> {}, callbacks);
  }

  private void add(Step step, StateView state, KeyValue<byte[], Object> entry) {
    String text = StateText.of(state, entry.value());
    rows.add(new Row(step.name(), state.name(), keyOf(step, entry), text));
  }

  private static String keyOf(Step step, KeyValue<byte[], Object> entry) {
    return StateText.ofKey(requireNonNull(step.keys()).schema(), entry.key());
  }
}
