package dev.apus.internal.execution.state;

import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.model.state.TimerSet;
import java.util.List;
import java.util.stream.IntStream;

/** See {@link TimerSet}. */
public final class TimerHandle implements TimerSet {
  private final StateAccess access;
  private final StateSlot slot;

  TimerHandle(StateAccess access, StateSlot slot) {
    this.access = access;
    this.slot = slot;
  }

  @Override
  public void set(long time) {
    access.noteWrite(slot, time);
    if (!isSet(time)) {
      toggle(time);
    }
  }

  @Override
  public void cancel(long time) {
    if (isSet(time)) {
      toggle(time);
    }
  }

  /** From the earliest. */
  List<Long> times() {
    return access.get(slot) instanceof TimerContent timers
        ? IntStream.range(0, timers.size()).mapToObj(timers::get).toList()
        : List.of();
  }

  /** Keeps one timer: the one that is there, or this if it is earlier. */
  void keepEarliest(long time) {
    if (access.get(slot) instanceof TimerContent timers && timers.size() > 0) {
      if (timers.earliest() <= time) {
        return;
      }
      toggle(timers.earliest());
    }
    toggle(time);
  }

  /** Cancels the timer that {@link #keepEarliest} keeps. */
  void cancelEarliest() {
    if (access.get(slot) instanceof TimerContent timers && timers.size() > 0) {
      toggle(timers.earliest());
    }
  }

  private boolean isSet(long time) {
    return access.get(slot) instanceof TimerContent timers && timers.contains(time);
  }

  private void toggle(long time) {
    NoInline.run(
        () -> {
          TimerContent timers = (TimerContent) access.amend(slot);
          timers.toggle(time);
          access.onRollBack(() -> timers.toggle(time));
        });
  }
}
