package dev.apus.internal.log;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A log as those use it who add to it or consume it: its writer, or the way to that. */
interface LogHandle {
  Log log();

  LogSpec spec();

  /** Completes once the records are durable, on a thread that users' callbacks may have. */
  CompletableFuture<Void> append(
      String partition, int count, byte[] records, @Nullable String producer, long number);

  /** Whether a sender that does not wait for its earlier sends has to be refused. */
  boolean isFull();

  /** Says how far the consumer has come, which makes room in the backlog. */
  void readUpTo(long index);

  /** Says that the consumer will never need what is before a record. */
  void consumeUpTo(long index);

  /** Waits until the log has been opened. */
  long identity();

  /** It rises by itself when a slow subscriber is cut off. */
  long consumed();

  /** Lets the backlog pass its bound, so that a drain need not wait for a consumer. */
  void relax(boolean unbounded);

  /** Says whether this node has a subscriber. */
  default void wantTurn(boolean wanted) {}

  /** Whether this node's subscriber is the one to be served. */
  default boolean hasTurn() {
    return true;
  }

  /** Waits a while for a writer elsewhere to have all that this was given. */
  default void flush() {}

  /** Refuses all that comes later. A writer first writes what is waiting. */
  void close();
}
