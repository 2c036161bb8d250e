package dev.apus.internal.execution.failure;

import org.jspecify.annotations.Nullable;

/** The thread on which a subtask calls users' code, as far as that code's failures concern it. */
public interface SubtaskThread {
  /** The way on which other threads hand results to this one. */
  interface Completions<T> {
    void add(T result);

    /** Waits for one, for at most some time. */
    @Nullable T poll(long nanos) throws InterruptedException;
  }

  /** Tells the coordinator why the thread is waiting. The message may be lost. */
  void showOutage(String reason);

  /** Returns false, and perhaps early, if the subtask should end rather than go on waiting. */
  boolean sleep(long millis);

  /** How long the subtask took to read its ledger, which a restart would cost again. */
  long recoveryMillis();

  /** Whether the engine has interrupted the thread, to end code that does not return. */
  boolean isInterruptedByEngine();

  /** Follows each call of users' code, so that an interrupt of its own reaches nothing else. */
  void afterCall();

  boolean isInterrupted();

  /** Returns whether the thread was interrupted. */
  boolean clearInterrupt();

  /** For the time-outs of calls that are waited for in real time. */
  long nanoTime();

  <T> Completions<T> newCompletions();

  CallCount returns();

  /** Notes which of the stage's steps is at work, so that one that hangs can be named. */
  default void enter(String step) {}
}
