package dev.apus.internal.simulation;

/** Unwinds code that is running in a process which has died. */
final class Killed extends Error {
  private static final long serialVersionUID = 1L;

  Killed() {
    super(null, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
  }
}
