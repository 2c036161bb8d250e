package dev.apus.internal.execution.failure;

/**
 * How many calls of users' code have returned on one thread. Another thread reads it, so that a
 * long turn is not taken for a hang.
 */
public final class CallCount {
  /** Not volatile, which would cost each call a fence. Its reader may be a little behind. */
  private int calls;

  public void increment() {
    calls++;
  }

  public int get() {
    return calls;
  }
}
