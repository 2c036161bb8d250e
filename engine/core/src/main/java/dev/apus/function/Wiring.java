package dev.apus.function;

import java.util.List;

/** The context of a {@code Computation}, which also connects its named inputs to handlers. */
public interface Wiring<K> extends KeyedContext<K> {
  /** Handles an input's records one at a time. Every input needs one handler. */
  <T> void on(Inlet<T> inlet, Handler<T> handler);

  /**
   * Handles many records in one call: a whole batch, or on a keyed input all that wait for one key.
   * The handler names each output's parents through {@link Output#emitFrom}.
   */
  <T> void onBatch(Inlet<T> inlet, Handler<List<Message<T>>> handler);
}
