package dev.apus.internal.step;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.internal.persistence.JournalException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sorts a step's failed calls: each is waited for, tried again, given up, or stops the job. */
public final class Retries {
  private final StepContext context;
  private final Failures failures;
  private final Runnable undo;

  Retries(StepContext context, Failures failures, Runnable undo) {
    this.context = context;
    this.failures = failures;
    this.undo = undo;
  }

  /** Whether a failure stops the job at once, with no further try and no dead letter. */
  public static boolean isFatal(Throwable cause) {
    return cause instanceof Error
        || cause instanceof ApusException
        || Blame.of(cause) == Blame.REFUSAL;
  }

  /**
   * Returns whether a call that threw has returned in the end, and was not made a dead letter.
   *
   * @param again makes the call once more, and gives what it threw
   */
  boolean seeThrough(Object subject, Throwable first, Supplier<@Nullable Throwable> again) {
    OutageWait wait = new OutageWait(context);
    int tries = 0;
    for (Throwable thrown = first; thrown != null; thrown = again.get()) {
      Thread.interrupted();
      stopIfInterruptedByEngine();
      passOnIfFinal(subject, thrown);
      undo.run();
      Blame blame = Blame.of(thrown);
      if (blame == Blame.OUTAGE) {
        wait.pauseOrRestart(thrown);
      } else if (blame == Blame.SILENCE) {
        wait.pauseOrRestart(new Silence(failures.describe(subject), thrown));
      } else if (++tries > context.step.options().retries()) {
        failures.giveUp(subject, thrown, tries);
        return false;
      }
    }
    return true;
  }

  void stopIfInterruptedByEngine() {
    if (context.frame.thread.isInterruptedByEngine()) {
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
    if (isFatal(thrown)) {
      throw failures.fatal(subject, thrown);
    }
  }
}
