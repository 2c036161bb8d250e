package dev.apus.internal.model.table;

import dev.apus.Change;
import dev.apus.codec.Codec;
import dev.apus.function.Output;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Says that a row has begun or ceased to refer to a row of another table. */
public record Reference<F, K>(F foreignKey, K key, boolean isAdded) {
  public static <F, K> Codec<Reference<F, K>> codec(Codec<F> foreignKeys, Codec<K> keys) {
    return Unchecked.cast(
        Codec.ofRecord(Reference.class, Map.of("foreignKey", foreignKeys, "key", keys)));
  }

  /** Finds the references that changes add and remove. Most leave the foreign key as it is. */
  public record Finder<K, V, F>(
      Function<? super V, ? extends @Nullable F> foreignKeyOf, ValueEquality<F> foreignKeys)
      implements BiConsumer<Change<K, V>, Output<Reference<F, K>>> {
    @Override
    public void accept(Change<K, V> change, Output<Reference<F, K>> out) {
      F from = change.before().isPresent() ? foreignKeyOf.apply(change.before().get()) : null;
      F to = change.after().isPresent() ? foreignKeyOf.apply(change.after().get()) : null;
      if (foreignKeys.areSame(from, to)) {
        return;
      }
      if (from != null) {
        out.emit(new Reference<>(from, change.key(), /* isAdded= */ false));
      }
      if (to != null) {
        out.emit(new Reference<>(to, change.key(), /* isAdded= */ true));
      }
    }
  }
}
