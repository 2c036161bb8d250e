package dev.apus.internal.execution.async;

import dev.apus.internal.execution.failure.Exceptions;
import dev.apus.internal.execution.failure.SubtaskThread;
import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The tries that are under way or due. Other threads only post answers, so every try is started,
 * and every time-out noticed, by the thread that waits here.
 */
final class InFlightRequests<T, O> implements AutoCloseable {
  /** Longer than anyone waits, and short enough that no sum overflows. */
  private static final Duration LONGEST = Duration.ofDays(365);

  /** How a try ended. It has neither a result nor a failure if the call gave null. */
  record Completion<T, O>(
      AsyncRequest<T, O> call, int attempt, @Nullable O result, @Nullable Throwable failure) {}

  private final Function<? super T, ? extends CompletionStage<? extends O>> function;
  private final Duration timeout;
  private final SubtaskThread thread;
  private final long beganAt;
  private final SubtaskThread.Completions<Completion<T, O>> answers;
  private final NavigableSet<AsyncRequest<T, O>> active =
      new TreeSet<>(
          Comparator.<AsyncRequest<T, O>>comparingLong(call -> call.dueAt)
              .thenComparingInt(call -> call.place));

  InFlightRequests(
      Function<? super T, ? extends CompletionStage<? extends O>> function,
      Duration timeout,
      SubtaskThread thread) {
    this.function = function;
    this.timeout = timeout;
    this.thread = thread;
    beganAt = thread.nanoTime();
    answers = thread.newCompletions();
  }

  int size() {
    return active.size();
  }

  /** Waits until one more try has ended. There must be one. */
  Completion<T, O> next() throws InterruptedException {
    while (true) {
      // Answers go first, so that one which came in time is never taken for a time-out.
      Completion<T, O> answer = poll();
      AsyncRequest<T, O> call = answer == null ? active.first() : answer.call;
      if (answer == null) {
        active.remove(call);
        if (call.isAwaited) {
          abandon(call);
          String message = "The call had no result after " + timeout.toMillis() + " ms";
          return new Completion<>(call, call.tries, null, new TimeoutException(message));
        }
        start(call);
      } else if (call.isAwaited && answer.attempt == call.tries) {
        active.remove(call);
        call.endTry();
        return answer;
      }
    }
  }

  /** Abandons what is still under way. */
  @Override
  public void close() {
    active.forEach(InFlightRequests::abandon);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback only posts the answer.
  void start(AsyncRequest<T, O> call) {
    int attempt = call.beginTry();
    try {
      CompletionStage<? extends O> stage = function.apply(call.record.value());
      call.await(stage);
      if (stage == null) {
        answers.add(new Completion<>(call, attempt, null, null));
      } else {
        stage.whenComplete(
            (result, failure) ->
                answers.add(
                    new Completion<>(
                        call,
                        attempt,
                        result,
                        failure == null ? null : Exceptions.causeOf(failure))));
      }
    } catch (RuntimeException | Error e) {
      answers.add(new Completion<>(call, attempt, null, e));
    }
    thread.afterCall();

    schedule(call, nanos(timeout));
  }

  /** Starts a try after a pause, which is doubled some times. */
  void startAfter(AsyncRequest<T, O> call, Duration pause, int doublings) {
    schedule(call, nanos(pause) << doublings);
  }

  private @Nullable Completion<T, O> poll() throws InterruptedException {
    while (true) {
      try {
        return answers.poll(active.first().dueAt - now());
      } catch (InterruptedException e) {
        if (thread.isInterruptedByEngine()) {
          throw e;
        }
      }
    }
  }

  private void schedule(AsyncRequest<T, O> call, long nanos) {
    call.setDueAt(now() + nanos);
    active.add(call);
  }

  private long now() {
    return thread.nanoTime() - beganAt;
  }

  private static long nanos(Duration duration) {
    return (duration.compareTo(LONGEST) > 0 ? LONGEST : duration).toNanos();
  }

  private static void abandon(AsyncRequest<?, ?> call) {
    CompletionStage<?> stage = call.pending;
    call.endTry();
    try {
      if (stage instanceof Future<?> future) {
        future.cancel(true);
      }
    } catch (UnsupportedOperationException minimalStage) {
      // It runs on, and its answer is ignored.
    }
  }
}
