package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;
import java.util.Optional;

/**
 * What happened to one row of a {@link Table}: it was added, updated or deleted.
 *
 * @param before absent if the row is new
 * @param after absent if the row was deleted
 */
public record Change<K, V>(K key, Optional<V> before, Optional<V> after) {
  /** Stores a change as a record with the fields "key", "before" and "after". */
  public static <K, V> Codec<Change<K, V>> codec(Codec<K> keys, Codec<V> rows) {
    Codec<Optional<V>> row = Codec.optionalOf(rows);
    return Unchecked.cast(
        Codec.ofRecord(Change.class, Map.of("key", keys, "before", row, "after", row)));
  }
}
