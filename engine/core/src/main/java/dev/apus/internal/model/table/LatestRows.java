package dev.apus.internal.model.table;

import static java.util.Objects.requireNonNull;

import dev.apus.function.Handler;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.KeyRun;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a table of upserts and deletes. Of a run, only the last record matters. */
public record LatestRows<K, T, V>(
    RowWriter<K, V> table, Function<T, @Nullable K> keyOf, Function<? super T, Optional<V>> rowOf)
    implements Handler<KeyRun> {
  @Override
  public void handle(KeyRun run) {
    T last = Unchecked.cast(run.get(run.size() - 1));
    table.set(requireNonNull(keyOf.apply(last)), rowOf.apply(last).orElse(null));
  }
}
