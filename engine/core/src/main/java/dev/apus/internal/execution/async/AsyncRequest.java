package dev.apus.internal.execution.async;

import dev.apus.function.Message;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One record's call, over all its tries. Only the subtask's thread uses it. */
final class AsyncRequest<T, O> {
  final Message<T> record;

  /** The record's place in its turn. */
  final int place;

  /** The call of the key's next record, which waits for this one. */
  @Nullable AsyncRequest<T, O> successor;

  /** All its tries, and those that failed or timed out outside an outage. */
  int tries;

  int failures;
  int timeOuts;

  /** How often it has gone back to wait behind the other calls. */
  int deferrals;

  /** Whether the service answered another record just before its last try. */
  boolean followsAnswer;

  /** Whether the answer of the last try is still wanted. */
  boolean isAwaited;

  @Nullable CompletionStage<? extends O> pending;

  /** When the try times out or the pause ends, in nanoseconds since the turn began. */
  long dueAt;

  @Nullable O result;
  @Nullable Throwable failure;

  /** What its last try ended with, while it is not known whether the record is to blame. */
  @Nullable Throwable doubt;

  AsyncRequest(Message<T> record, int place) {
    this.record = record;
    this.place = place;
  }

  void precede(AsyncRequest<T, O> next) {
    successor = next;
  }

  /** Returns the number of the try. */
  int beginTry() {
    isAwaited = true;
    return ++tries;
  }

  void await(@Nullable CompletionStage<? extends O> stage) {
    pending = stage;
  }

  void endTry() {
    isAwaited = false;
    pending = null;
  }

  void setDueAt(long nanos) {
    dueAt = nanos;
  }

  int countFailure() {
    return ++failures;
  }

  int countTimeOut() {
    return ++timeOuts;
  }

  void suspect(Throwable cause) {
    doubt = cause;
  }

  void retry(boolean followsAnswer) {
    this.followsAnswer = followsAnswer;
  }

  void defer() {
    followsAnswer = false;
    deferrals++;
  }

  void succeed(O answer) {
    result = answer;
  }

  void end(@Nullable Throwable cause) {
    failure = cause;
  }
}
