package dev.apus.time;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;

/**
 * What one key's records in one window come to. Its event time is the window's last millisecond.
 */
public record WindowResult<K, R>(K key, Window window, R value) {
  public static <K, R> Codec<WindowResult<K, R>> codec(Codec<K> keys, Codec<R> values) {
    return Unchecked.cast(Codec.ofRecord(WindowResult.class, Map.of("key", keys, "value", values)));
  }
}
