package dev.apus.state;

import java.util.Map;
import java.util.Optional;

/** A map whose keys are in their natural order, for {@link #entries} and {@link #ceiling} too. */
public interface SortedMapState<K, V> extends MapState<K, V> {
  /** The entry at a key, or else the last one before it. */
  Optional<Map.Entry<K, V>> floor(K key);

  Optional<Map.Entry<K, V>> firstEntry();

  Optional<Map.Entry<K, V>> lastEntry();
}
