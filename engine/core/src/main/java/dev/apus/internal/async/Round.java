package dev.apus.internal.async;

import static java.util.Objects.requireNonNull;

import dev.apus.CallOptions;
import dev.apus.function.Message;
import dev.apus.internal.step.Blame;
import dev.apus.internal.step.OutageWait;
import dev.apus.internal.step.Retries;
import dev.apus.internal.step.Silence;
import dev.apus.internal.step.TurnHandler;
import dev.apus.internal.text.Shown;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sees the calls of one turn through, and tells bad records from outages.
 *
 * <p>A time-out does not say which it is. So a record is to blame only if it times out between two
 * answers to a <em>witness</em>: a record of this turn that has had a result. The turn is not
 * committed, so a crash could repeat the witness's call just as well.
 */
final class Round<T, O> implements AutoCloseable {
  private static final int MOST_DOUBLINGS = 6;

  private final CallOptions options;
  private final Message<T> anyRecord;
  private final Tries<T, O> tries;
  private final Queue<Call<T, O>> ready =
      new PriorityQueue<>(
          Comparator.<Call<T, O>>comparingInt(call -> call.deferrals)
              .thenComparingInt(call -> call.place));
  private final Queue<Call<T, O>> ended = new ArrayDeque<>();

  /** These keep their places, as do calls between tries, which spares a service that is failing. */
  private final List<Call<T, O>> inDoubt = new ArrayList<>();

  private @Nullable Call<T, O> witness;
  private @Nullable OutageWait wait;

  Round(
      Function<? super T, ? extends CompletionStage<? extends O>> function,
      CallOptions options,
      Message<T> anyRecord) {
    this.options = options;
    this.anyRecord = anyRecord;
    tries = new Tries<>(function, options.timeout(), TurnHandler.threadOf(anyRecord));
  }

  /** Adds a call that waits for no other. Its successors follow by themselves. */
  void add(Call<T, O> call) {
    ready.add(call);
  }

  /** Waits until one more call has its result or its last failure. Null when all have. */
  @Nullable Call<T, O> nextEnded() throws InterruptedException {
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

  private void hear(Tries.Answer<T, O> answer) {
    Call<T, O> call = answer.call();
    Throwable failure = answer.failure();
    if (failure != null) {
      failed(call, failure);
    } else if (answer.result() == null) {
      call.failures++;
      end(
          call,
          new NullPointerException(
              "The call gave null. Give a stage with a result, such as an Optional"));
    } else {
      call.result = answer.result();
      witness = call;
      wait = null;
      end(call, null);
    }
  }

  private void failed(Call<T, O> call, Throwable cause) {
    Blame blame = Blame.of(cause);
    if (Retries.isFatal(cause)) {
      end(call, cause);
    } else if (blame == Blame.OUTAGE
        || (blame == Blame.SILENCE && ++call.timeOuts > options.retries())) {
      call.doubt = cause;
      inDoubt.add(call);
    } else if (blame == Blame.RECORD && ++call.failures > options.retries()) {
      end(call, cause);
    } else {
      call.followsAnswer = false;
      int doublings = Math.min(call.failures + call.timeOuts - 1, MOST_DOUBLINGS);
      tries.startAfter(call, options.backOff(), doublings);
    }
  }

  private void end(Call<T, O> call, @Nullable Throwable failure) {
    call.failure = failure;
    ended.add(call);
    if (call.successor != null) {
      ready.add(call.successor);
    }
  }

  /** Nothing is under way, so the witness's call overlaps no other of its key. */
  private void settleDoubts() throws InterruptedException {
    List<Call<T, O>> calls = List.copyOf(inDoubt);
    inDoubt.clear();
    Throwable outage =
        calls.stream()
            .map(call -> requireNonNull(call.doubt))
            .filter(doubt -> Blame.of(doubt) == Blame.OUTAGE)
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

  private boolean answers(Call<T, O> earlier) throws InterruptedException {
    tries.start(earlier);
    Throwable failure = tries.next().failure();
    return failure == null || Blame.of(failure) == Blame.RECORD;
  }

  private void blameOrTryAgain(Call<T, O> call) {
    if (call.followsAnswer) {
      end(call, call.doubt);
    } else {
      call.followsAnswer = true;
      tries.start(call);
    }
  }

  private void waitOutSilence(List<Call<T, O>> calls) {
    Call<T, O> first = calls.get(0);
    Throwable timeOut = requireNonNull(first.doubt);
    Throwable silence = OutageWait.silence(timeOut);
    boolean isAlone = calls.size() == 1 && ready.isEmpty();
    boolean hasUntried = !ready.isEmpty() && ready.element().deferrals == 0;
    if (witness == null && !hasUntried) {
      // A restart loses no result, and its turn takes in the records that have come since.
      throw currentWait()
          .outage(isAlone ? new Silence(Shown.of(first.record.value()), timeOut) : silence);
    }
    if (witness != null) {
      currentWait().show(silence);
    }
    currentWait().pause(silence);
  }

  /** Other records go first, since one of them may be answered. */
  private void defer(List<Call<T, O>> calls) {
    for (Call<T, O> call : calls) {
      call.followsAnswer = false;
      call.deferrals++;
      ready.add(call);
    }
  }

  private OutageWait currentWait() {
    if (wait == null) {
      wait = TurnHandler.newWait(anyRecord);
    }
    return wait;
  }
}
