package dev.apus.internal.execution.step;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.internal.contracts.util.FailureKind;
import dev.apus.internal.execution.failure.Exceptions;
import dev.apus.internal.execution.failure.OutageWait;
import dev.apus.internal.execution.failure.UnansweredCall;
import dev.apus.internal.persistence.failure.JournalException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sorts a step's failed calls: each is waited for, tried again, given up, or stops the job. */
public final class RetryPolicy {
  private final StepContext context;
  private final FailureHandler failures;
  private final Runnable undo;

  RetryPolicy(StepContext context, FailureHandler failures, Runnable undo) {
    this.context = context;
    this.failures = failures;
    this.undo = undo;
  }

  /**
   * Returns whether a call that threw has returned in the end, and was not made a dead letter.
   *
   * @param again makes the call once more, and gives what it threw
   */
  boolean seeThrough(Object subject, Throwable first, Supplier<@Nullable Throwable> again) {
    OutageWait wait = context.newWait();
    int tries = 0;
    for (Throwable thrown = first; thrown != null; thrown = again.get()) {
      context.work.thread.clearInterrupt();
      stopIfInterruptedByEngine();
      passOnIfFinal(subject, thrown);
      undo.run();
      FailureKind kind = Exceptions.kindOf(thrown);
      if (kind == FailureKind.OUTAGE) {
        wait.pauseOrRestart(thrown);
      } else if (kind == FailureKind.SILENCE) {
        wait.pauseOrRestart(new UnansweredCall(failures.describe(subject), thrown));
      } else if (++tries > context.step.options().retries()) {
        failures.giveUp(subject, thrown, tries);
        return false;
      }
    }
    return true;
  }

  void stopIfInterruptedByEngine() {
    if (context.work.thread.isInterruptedByEngine()) {
      throw context.illegal("was interrupted, since its job is being closed.");
    }
  }

  private void passOnIfFinal(Object subject, Throwable thrown) {
    if (thrown instanceof JournalException journal) {
      throw journal;
    }
    if (thrown instanceof UnavailableException outage && context.step.options().takesTurns()) {
      // The handler of a turn has done its own waiting.
      throw outage;
    }
    if (thrown instanceof ApusException) {
      throw failures.located(subject, thrown);
    }
    if (Exceptions.isFatal(thrown)) {
      throw failures.fatal(subject, thrown);
    }
  }
}
