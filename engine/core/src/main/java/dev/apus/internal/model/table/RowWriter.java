package dev.apus.internal.model.table;

import dev.apus.Change;
import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The current key's row, in the step that owns a table. All of a key's changes come from here, so
 * they reach every reader in order.
 */
public final class RowWriter<K, V> {
  private final ValueHandle<V> row;
  private final ValueEquality<V> rows;
  private final Output<Change<K, V>> out;

  public RowWriter(KeyedContext<?> context, Codec<V> codec, Output<Change<K, V>> out) {
    row = (ValueHandle<V>) context.register(stateOf(codec));
    rows = new ValueEquality<>(codec);
    this.out = out;
  }

  public static <V> ValueSpec<V> stateOf(Codec<V> codec) {
    return States.value("row", codec);
  }

  /** Replaces the row, or deletes it for null, and emits the change if it is one. */
  public void set(K key, @Nullable V after) {
    V before = row.orNull();
    if (rows.areSame(before, after)) {
      return;
    }
    if (after == null) {
      row.clear();
    } else {
      row.set(after);
    }
    out.emit(new Change<>(key, Optional.ofNullable(before), Optional.ofNullable(after)));
  }
}
