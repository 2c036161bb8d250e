package dev.apus;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;

/**
 * The way for an application to send records to a running job. Any thread may use it, and only
 * {@link #sendAndWait} blocks. Records are read in the order in which they were sent.
 */
public interface Inbox<T> {
  /** The largest record, once encoded. */
  int MAX_RECORD_BYTES = 16 << 20;

  /**
   * Completes once the record is journaled, after which the job processes it exactly once. While
   * the job is far behind that takes longer, and a sender that does not wait is refused in the end.
   * A record that is null, too large or refused by its codec fails with an {@link ApusException}.
   */
  CompletionStage<Void> send(T record);

  /**
   * As {@link #send(Object)}, and safe to repeat: a number that the inbox has had from this
   * producer completes without effect. A producer counts from 1 and may leave out no number. An
   * inbox remembers the 10,000 producers that it heard last.
   */
  CompletionStage<Void> send(T record, String producer, long number);

  /**
   * As {@link #send(Object)}, and returns once the record is journaled. It throws what that fails
   * with.
   */
  default void sendAndWait(T record) {
    throw new UnsupportedOperationException("sendAndWait");
  }

  /** The blocking form of {@link #send(Object, String, long)}. */
  default void sendAndWait(T record, String producer, long number) {
    throw new UnsupportedOperationException("sendAndWait");
  }

  /**
   * A subscriber that sends all that it is given, with back-pressure.
   *
   * @param sent completed with the number of records once the last is journaled, or with a failure
   */
  Flow.Subscriber<T> subscriber(CompletableFuture<Long> sent);
}
