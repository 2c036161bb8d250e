package dev.apus.internal.model.state;

/** The current key's timers of one kind. */
public interface TimerSet {
  void set(long time);

  void cancel(long time);
}
