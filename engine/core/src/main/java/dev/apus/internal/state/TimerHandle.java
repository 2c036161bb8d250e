package dev.apus.internal.state;

/** The current key's timers of one kind. */
public final class TimerHandle {
  private final StateAccess access;
  private final Slot slot;

  TimerHandle(StateAccess access, Slot slot) {
    this.access = access;
    this.slot = slot;
  }

  public void set(long time) {
    access.noteWrite(slot, time);
    if (!isSet(time)) {
      toggle(time);
    }
  }

  public void cancel(long time) {
    if (isSet(time)) {
      toggle(time);
    }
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
    Boundary.run(
        () -> {
          TimerContent timers = (TimerContent) access.amend(slot);
          timers.toggle(time);
          access.onRollBack(() -> timers.toggle(time));
        });
  }
}
