package dev.apus.connector;

/** One subtask's part of a {@link Sink}. It is called on one thread, and may block. */
public interface SinkWriter<T, S> {
  /** Adds a record to the open epoch, where nobody can see it yet. */
  void write(T record) throws Exception;

  /** Whether the open epoch should end without lingering. */
  default boolean isFull() {
    return false;
  }

  /**
   * Ends the open epoch, which has at least one record, so that what is returned can be published
   * after any crash. Records of the next epoch may be written before this one is published.
   */
  S prepare(long epoch) throws Exception;

  /**
   * Makes an epoch visible for good. Epochs come in order. After a crash the last one may come
   * again, to a new writer, and must then have no further effect.
   */
  void publish(S staged) throws Exception;

  /**
   * Removes what earlier writers of this subtask staged in vain. It is called once, when all that
   * the journal names has been published.
   */
  default void discardAbandoned() throws Exception {}

  default void close() throws Exception {}
}
