package dev.apus.state;

import dev.apus.codec.Codec;
import java.util.function.Function;

/** Declares a {@link MapState} that a broadcast stream keeps the same in every subtask. */
public interface BroadcastSpec<K, V> extends OperatorSpec<MapState<K, V>> {
  /** Converts each value, as {@link ValueSpec#migrating} does. The keys' type cannot change. */
  <O> BroadcastSpec<K, V> migrating(Codec<O> old, Function<O, V> migration);
}
