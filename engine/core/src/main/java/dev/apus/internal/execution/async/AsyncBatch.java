package dev.apus.internal.execution.async;

import static java.util.Objects.requireNonNull;

import dev.apus.CallOptions;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.contracts.util.FailureKind;
import dev.apus.internal.execution.failure.Exceptions;
import dev.apus.internal.execution.failure.OutageWait;
import dev.apus.internal.execution.failure.UnansweredCall;
import dev.apus.internal.model.graph.AsyncCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Sees the calls of one turn through, and tells bad records from outages.
 *
 * <p>A time-out does not say which it is. So a record is to blame only if it times out between two
 * answers to a <em>witness</em>: a record of this turn that has had a result. The turn is not
 * committed, so a crash could repeat the witness's call just as well.
 */
final class AsyncBatch<T, O> implements AutoCloseable {
  private static final int MOST_DOUBLINGS = 6;

  private final CallOptions options;
  private final AsyncHandler.Host host;
  private final InFlightRequests<T, O> tries;
  private final Queue<AsyncRequest<T, O>> ready =
      new PriorityQueue<>(
          Comparator.<AsyncRequest<T, O>>comparingInt(call -> call.deferrals)
              .thenComparingInt(call -> call.place));
  private final Queue<AsyncRequest<T, O>> ended = new ArrayDeque<>();

  /** These keep their places, as do calls between tries, which spares a service that is failing. */
  private final List<AsyncRequest<T, O>> inDoubt = new ArrayList<>();

  private @Nullable AsyncRequest<T, O> witness;
  private @Nullable OutageWait wait;

  AsyncBatch(AsyncCall<T, O> spec, AsyncHandler.Host host) {
    options = spec.options();
    this.host = host;
    tries = new InFlightRequests<>(spec.function(), options.timeout(), host.thread());
  }

  /** Adds a call that waits for no other. Its successors follow by themselves. */
  void add(AsyncRequest<T, O> call) {
    ready.add(call);
  }

  /** Waits until one more call has its result or its last failure. Null when all have. */
  @Nullable AsyncRequest<T, O> nextEnded() throws InterruptedException {
    while (ended.isEmpty()) {
      while (tries.size() + inDoubt.size() < options.concurrency() && !ready.isEmpty()) {
        tries.start(ready.remove());
      }
      if (tries.size() > 0) {
        hear(tries.next());
      } else if (inDoubt.isEmpty()) {
        return null;
      } else {
        settleDoubts();
      }
    }
    return ended.remove();
  }

  /** Abandons what is still under way. */
  @Override
  public void close() {
    tries.close();
  }

  private void hear(InFlightRequests.Completion<T, O> answer) {
    AsyncRequest<T, O> call = answer.call();
    Throwable failure = answer.failure();
    if (failure != null) {
      failed(call, failure);
    } else if (answer.result() == null) {
      call.countFailure();
      end(
          call,
          new NullPointerException(
              "The call gave null. Give a stage with a result, such as an Optional"));
    } else {
      call.succeed(answer.result());
      witness = call;
      wait = null;
      end(call, null);
    }
  }

  private void failed(AsyncRequest<T, O> call, Throwable cause) {
    FailureKind kind = Exceptions.kindOf(cause);
    if (Exceptions.isFatal(cause)) {
      end(call, cause);
    } else if (kind == FailureKind.OUTAGE
        || (kind == FailureKind.SILENCE && call.countTimeOut() > options.retries())) {
      call.suspect(cause);
      inDoubt.add(call);
    } else if (kind == FailureKind.RECORD && call.countFailure() > options.retries()) {
      end(call, cause);
    } else {
      call.retry(/* followsAnswer= */ false);
      int doublings = Math.min(call.failures + call.timeOuts - 1, MOST_DOUBLINGS);
      tries.startAfter(call, options.backOff(), doublings);
    }
  }

  private void end(AsyncRequest<T, O> call, @Nullable Throwable failure) {
    call.end(failure);
    ended.add(call);
    if (call.successor != null) {
      ready.add(call.successor);
    }
  }

  /** Nothing is under way, so the witness's call overlaps no other of its key. */
  private void settleDoubts() throws InterruptedException {
    List<AsyncRequest<T, O>> calls = List.copyOf(inDoubt);
    inDoubt.clear();
    Throwable outage =
        calls.stream()
            .map(call -> requireNonNull(call.doubt))
            .filter(doubt -> Exceptions.kindOf(doubt) == FailureKind.OUTAGE)
            .findFirst()
            .orElse(null);
    if (outage != null) {
      currentWait().pause(outage);
      defer(calls);
    } else if (witness != null && answers(witness)) {
      calls.forEach(this::blameOrTryAgain);
    } else {
      waitOutSilence(calls);
      defer(calls);
    }
  }

  private boolean answers(AsyncRequest<T, O> earlier) throws InterruptedException {
    tries.start(earlier);
    Throwable failure = tries.next().failure();
    return failure == null || Exceptions.kindOf(failure) == FailureKind.RECORD;
  }

  private void blameOrTryAgain(AsyncRequest<T, O> call) {
    if (call.followsAnswer) {
      end(call, call.doubt);
    } else {
      call.retry(/* followsAnswer= */ true);
      tries.start(call);
    }
  }

  private void waitOutSilence(List<AsyncRequest<T, O>> calls) {
    AsyncRequest<T, O> first = calls.get(0);
    Throwable timeOut = requireNonNull(first.doubt);
    Throwable silence = OutageWait.silence(timeOut);
    boolean isAlone = calls.size() == 1 && ready.isEmpty();
    boolean hasUntried = !ready.isEmpty() && ready.element().deferrals == 0;
    if (witness == null && !hasUntried) {
      // A restart loses no result, and its turn takes in the records that have come since.
      throw currentWait()
          .outage(
              isAlone ? new UnansweredCall(Display.of(first.record.value()), timeOut) : silence);
    }
    if (witness != null) {
      currentWait().show(silence);
    }
    currentWait().pause(silence);
  }

  /** Other records go first, since one of them may be answered. */
  private void defer(List<AsyncRequest<T, O>> calls) {
    for (AsyncRequest<T, O> call : calls) {
      call.defer();
      ready.add(call);
    }
  }

  private OutageWait currentWait() {
    if (wait == null) {
      wait = host.newWait();
    }
    return wait;
  }
}
