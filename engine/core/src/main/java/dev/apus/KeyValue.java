package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;

/** A key and what belongs to it. */
public record KeyValue<K, V>(K key, V value) {
  /** Stores a pair as a record with the fields "key" and "value". */
  public static <K, V> Codec<KeyValue<K, V>> codec(Codec<K> keys, Codec<V> values) {
    return Unchecked.cast(Codec.ofRecord(KeyValue.class, Map.of("key", keys, "value", values)));
  }
}
