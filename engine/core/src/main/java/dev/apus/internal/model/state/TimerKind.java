package dev.apus.internal.model.state;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.time.TimeDomain;

/** The sets of timers that a key can have, in the order in which due ones fire. */
public enum TimerKind {
  /** Work that did not fit in one call. It is always due, and a drain waits for it. */
  CONTINUATION("_continuations", TimeDomain.EVENT_TIME),

  /** Records that wait for a table to load. It is due by no time, and has its own units of work. */
  HELD("_held", TimeDomain.EVENT_TIME),
  EVENT("_event-timers", TimeDomain.EVENT_TIME),
  EVENT_EXPIRY("_event-expiry", TimeDomain.EVENT_TIME),
  PROCESSING("_processing-timers", TimeDomain.PROCESSING_TIME),
  PROCESSING_EXPIRY("_processing-expiry", TimeDomain.PROCESSING_TIME);

  private final String stateName;
  private final TimeDomain domain;

  TimerKind(String stateName, TimeDomain domain) {
    this.stateName = stateName;
    this.domain = domain;
  }

  public static TimerKind expiryIn(TimeDomain domain) {
    return domain == TimeDomain.EVENT_TIME ? EVENT_EXPIRY : PROCESSING_EXPIRY;
  }

  public StateDescriptor descriptor() {
    return StateDescriptor.internal(stateName, StateKind.TIMERS, Codec.LONG);
  }

  public String stateName() {
    return stateName;
  }

  public TimeDomain domain() {
    return domain;
  }

  /** Whether these are the engine's own, which remove what has outlived its time to live. */
  public boolean isExpiry() {
    return this == EVENT_EXPIRY || this == PROCESSING_EXPIRY;
  }
}
