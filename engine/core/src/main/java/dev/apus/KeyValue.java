package dev.apus;

import dev.apus.codec.Codec;
import java.util.Map;

/** A key and what belongs to it. */
public record KeyValue<K, V>(K key, V value) {
  @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
  public static <K, V> Codec<KeyValue<K, V>> codec(Codec<K> keys, Codec<V> values) {
    Class<KeyValue<K, V>> type = (Class<KeyValue<K, V>>) (Class<?>) KeyValue.class;
    return Codec.ofRecord(type, Map.of("key", keys, "value", values));
  }
}
