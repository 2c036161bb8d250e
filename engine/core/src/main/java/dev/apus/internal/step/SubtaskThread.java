package dev.apus.internal.step;

/** The thread on which a subtask calls users' code, as far as that code's failures concern it. */
public interface SubtaskThread {
  /** Tells the coordinator why the thread is waiting. The message may be lost. */
  void showOutage(String reason);

  /** Returns false, and perhaps early, if the subtask should end rather than go on waiting. */
  boolean sleep(long millis);

  /** How long the subtask took to read its ledger, which a restart would cost again. */
  long recoveryMillis();

  /** Whether the engine has interrupted the thread, to end code that does not return. */
  boolean isInterruptedByEngine();

  /** Follows each call of users' code, so that an interrupt of its own reaches nothing else. */
  default void afterCall() {
    returns().increment();
    if (Thread.interrupted() && isInterruptedByEngine()) {
      Thread.currentThread().interrupt();
    }
  }

  CallCount returns();

  /** Notes which of the stage's steps is at work, so that one that hangs can be named. */
  default void enter(String step) {}
}
