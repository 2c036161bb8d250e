package dev.apus.internal.execution.failure;

import dev.apus.connector.UnavailableException;

/**
 * A step's wait for one outage to end. It waits in its call, and so keeps its state in memory. But
 * a connection that it holds may be dead for good, and only a restart gives it a new one.
 */
public final class OutageWait {
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 3200;
  private static final long LEAST_PATIENCE_MILLIS = 1500;

  /** Keeps the reloading of a large state to a small part of an outage. */
  private static final int WAIT_PER_RECOVERY = 4;

  /** A step that opens and closes nothing is unlikely to gain by a restart. */
  private static final int PATIENCE_WITHOUT_RESOURCES = 40;

  private final String step;
  private final boolean hasResources;
  private final SubtaskThread thread;
  private long pause;
  private long waited;

  /** A step has resources if it opens or closes anything. */
  public OutageWait(String step, SubtaskThread thread, boolean hasResources) {
    this.step = step;
    this.thread = thread;
    this.hasResources = hasResources;
  }

  /** The outage of a service that seems to answer nobody. */
  public static UnavailableException silence(Throwable timeOut) {
    return new UnavailableException(
        "its calls are not answered in time (%s). If the records are at fault, have their calls give a result, or an exception that is no time-out"
            .formatted(timeOut),
        timeOut);
  }

  /**
   * Returns when it is time for the next try. The first comes at once and is no outage yet, since
   * one stale connection in a pool is enough to fail a call.
   *
   * @throws UnavailableException if the subtask is stopping
   */
  public void pause(Throwable cause) {
    if (pause > 0) {
      sleep(pause, outage(cause));
    }
    waited += pause;
    pause = pauseAfter(pause);
  }

  /** The pause that follows one of so many milliseconds, or none. */
  public static long pauseAfter(long millis) {
    return Math.min(Math.max(FIRST_PAUSE_MILLIS, 2 * millis), LONGEST_PAUSE_MILLIS);
  }

  /** Shows the outage without waiting for a second failure. */
  public void show(Throwable cause) {
    thread.showOutage(String.valueOf(outage(cause).getMessage()));
  }

  /** What has the subtask started again, for as long as the outage lasts. */
  public RuntimeException outage(Throwable cause) {
    return RetryableFailure.outage("Step '" + step + "' is waiting", cause);
  }

  /** As {@link #pause}, but ends the subtask once a restart is worth its cost. */
  public void pauseOrRestart(Throwable cause) {
    long patience = Math.max(LEAST_PATIENCE_MILLIS, WAIT_PER_RECOVERY * thread.recoveryMillis());
    if (waited >= patience * (hasResources ? 1 : PATIENCE_WITHOUT_RESOURCES)) {
      throw outage(cause);
    }
    pause(cause);
  }

  /** For {@code onOpen}, which may have done half its work, and so cannot simply be run again. */
  public void delayRestart(RuntimeException outage) {
    sleep(WAIT_PER_RECOVERY * thread.recoveryMillis(), outage);
  }

  private void sleep(long millis, RuntimeException outage) {
    thread.showOutage(String.valueOf(outage.getMessage()));
    if (!thread.sleep(millis)) {
      throw outage;
    }
  }
}
