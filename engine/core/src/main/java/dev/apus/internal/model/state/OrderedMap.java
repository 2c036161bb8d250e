package dev.apus.internal.model.state;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.state.SortedMapState;
import dev.apus.state.States;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Map state as the engine's operators search it. It must have no time to live. */
public interface OrderedMap<K, V> extends SortedMapState<K, V> {
  static <K, V> OrderedMap<K, V> register(
      KeyedContext<?> context, String name, Codec<K> keys, Codec<V> values) {
    return (OrderedMap<K, V>) context.register(States.map(name, keys, values));
  }

  /** At most so many entries from a key on, or for null from the first. */
  List<Map.Entry<K, V>> from(@Nullable K key, int limit);

  /** The last entry before a key, or for null the last of all. */
  Map.@Nullable Entry<K, V> before(@Nullable K key);

  @Nullable K firstKey();

  /** Removes an entry that is expected to be there, and returns whether it was. */
  boolean delete(K key);

  default Map.@Nullable Entry<K, V> first() {
    List<Map.Entry<K, V>> one = from(null, 1);
    return one.isEmpty() ? null : one.get(0);
  }

  default Map.@Nullable Entry<K, V> last() {
    return before(null);
  }
}
