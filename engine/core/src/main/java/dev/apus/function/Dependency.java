package dev.apus.function;

/** What an output may be the result of: one {@link Inlet}, or one of the constants here. */
public sealed interface Dependency permits Inlet, Trigger {
  /** Every input of the step. */
  Dependency INPUTS = new Trigger("inputs");

  Dependency TIMERS = new Trigger("timers");

  Dependency VISITS = new Trigger("visits");

  String name();
}
