package dev.apus.internal.model.table;

import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.state.KeyedSpec;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Where a table's rows are read. A filtered or mapped table stores none, and has them made from
 * those of the step before it.
 *
 * @param derive gives the row for a key and what that step stores for it
 * @param guard is asked before a read, and fails if the rows are known to be wrong
 */
public record TableRows<K, V>(
    String step,
    KeyedSpec<?, Object> state,
    Codec<K> keys,
    BiFunction<K, Object, Optional<V>> derive,
    Optional<Function<Job, CompletionStage<?>>> guard) {
  public static <K, V> TableRows<K, V> storedIn(String step, Codec<K> keys, Codec<V> rows) {
    return of(step, RowWriter.stateOf(rows), keys);
  }

  /** Any keyed state, as a table. */
  public static <K, V> TableRows<K, V> of(String step, KeyedSpec<?, V> state, Codec<K> keys) {
    return new TableRows<>(
        step,
        Unchecked.cast(state),
        keys,
        (key, stored) -> Optional.of(Unchecked.cast(stored)),
        Optional.empty());
  }

  public TableRows<K, V> checkedBy(Function<Job, CompletionStage<?>> other) {
    return new TableRows<>(step, state, keys, derive, Optional.of(other));
  }

  public CompletionStage<?> check(Job job) {
    return guard.isEmpty() ? CompletableFuture.completedFuture(true) : guard.get().apply(job);
  }

  public <O> TableRows<K, O> then(BiFunction<K, V, Optional<O>> next) {
    return new TableRows<>(
        step,
        state,
        keys,
        (key, stored) -> derive.apply(key, stored).flatMap(row -> next.apply(key, row)),
        guard);
  }

  public Optional<V> rowOf(K key, Optional<Object> stored) {
    return stored.flatMap(found -> derive.apply(key, found));
  }

  public Stream<KeyValue<K, V>> rowsOf(Stream<KeyValue<K, Object>> stored) {
    return stored.flatMap(
        entry ->
            derive
                .apply(entry.key(), entry.value())
                .map(row -> new KeyValue<>(entry.key(), row))
                .stream());
  }
}
