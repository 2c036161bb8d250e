package dev.apus.function;

import dev.apus.time.Window;
import java.util.List;
import java.util.function.Consumer;

/** Makes any number of results from all of a key's records in a window. */
@FunctionalInterface
public interface WindowFunction<K, T, O> {
  /**
   * Is called each time that a window fires.
   *
   * @param records never empty; in the order of their times, and then of their encoded bytes
   */
  void apply(K key, Window window, List<T> records, Consumer<O> out) throws Exception;
}
