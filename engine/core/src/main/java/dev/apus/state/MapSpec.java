package dev.apus.state;

import dev.apus.codec.Codec;
import java.util.Map;
import java.util.function.Function;

/** Declares a keyed {@link MapState}. */
public interface MapSpec<K, V> extends KeyedSpec<MapState<K, V>, Map<K, V>> {
  /** Entries expire one by one. */
  MapSpec<K, V> expiring(TimeToLive timeToLive);

  /** Converts each value, as {@link ValueSpec#migrating} does. The keys' type cannot change. */
  <O> MapSpec<K, V> migrating(Codec<O> old, Function<O, V> migration);
}
