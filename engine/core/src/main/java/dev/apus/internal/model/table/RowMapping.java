package dev.apus.internal.model.table;

import dev.apus.Change;
import dev.apus.function.Output;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** Filters or maps both halves of each change, and drops those that then change nothing. */
public record RowMapping<K, V, O>(BiFunction<K, V, Optional<O>> function, ValueEquality<O> rows)
    implements BiConsumer<Change<K, V>, Output<Change<K, O>>> {
  @Override
  public void accept(Change<K, V> change, Output<Change<K, O>> out) {
    Optional<O> before = apply(change.key(), change.before());
    Optional<O> after = apply(change.key(), change.after());
    if (!rows.areSame(before.orElse(null), after.orElse(null))) {
      out.emit(new Change<>(change.key(), before, after));
    }
  }

  private Optional<O> apply(K key, Optional<V> row) {
    return row.isPresent() ? function.apply(key, row.get()) : Optional.empty();
  }
}
