package dev.apus.state;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Entries whose keys are equal when their encoded bytes are. A change stores only that entry. */
public interface MapState<K, V> {
  Optional<V> get(K key);

  boolean contains(K key);

  void put(K key, V value);

  void remove(K key);

  /** A copy of the entries, in the order of their keys' encoded bytes. */
  List<Map.Entry<K, V>> entries();

  /** As {@link #entries}, from the first key up to but not including the second. */
  List<Map.Entry<K, V>> entries(K from, K until);

  /** The first entry that is not before a key, in the order of {@link #entries}. */
  Optional<Map.Entry<K, V>> ceiling(K key);

  int size();

  boolean isEmpty();

  void clear();
}
