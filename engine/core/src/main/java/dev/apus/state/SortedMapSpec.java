package dev.apus.state;

import dev.apus.codec.Codec;
import java.util.Map;
import java.util.function.Function;

/** Declares a {@link SortedMapState}. */
public interface SortedMapSpec<K, V> extends KeyedSpec<SortedMapState<K, V>, Map<K, V>> {
  /** Entries expire one by one. */
  SortedMapSpec<K, V> expiring(TimeToLive timeToLive);

  /** See {@link MapSpec#migrating}. */
  <O> SortedMapSpec<K, V> migrating(Codec<O> old, Function<O, V> migration);
}
