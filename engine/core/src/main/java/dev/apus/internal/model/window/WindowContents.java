package dev.apus.internal.model.window;

import java.util.Optional;

/**
 * What the current key's windows hold.
 *
 * @param <V> what a window's records come to
 */
public interface WindowContents<T, V> {
  /** Returns false only if the pane is known to have had a record already. */
  boolean add(long pane, long time, T record);

  /** Both ends must be edges of panes. */
  Optional<V> read(long from, long until);

  /**
   * A time within the first pane that holds anything from an edge on, or {@code Long.MAX_VALUE}.
   */
  long firstFrom(long edge);

  void dropBefore(long edge);
}
