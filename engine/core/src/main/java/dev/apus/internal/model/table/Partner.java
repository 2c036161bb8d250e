package dev.apus.internal.model.table;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;
import java.util.Optional;

/**
 * The answer to a {@link Reference}: the row that it refers to, as that now is.
 *
 * @param holds false for the last word on a reference that was removed
 */
public record Partner<K, F, B>(K key, F foreignKey, boolean holds, Optional<B> row) {
  public static <K, F, B> Codec<Partner<K, F, B>> codec(
      Codec<K> keys, Codec<F> foreignKeys, Codec<B> rows) {
    return Unchecked.cast(
        Codec.ofRecord(
            Partner.class,
            Map.of("key", keys, "foreignKey", foreignKeys, "row", Codec.optionalOf(rows))));
  }
}
