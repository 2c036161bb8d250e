package dev.apus.internal.model.window;

import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.util.DurationLimits;
import dev.apus.time.Windows;
import java.time.Duration;
import java.util.OptionalLong;

/**
 * Which windows there are, and when they fire.
 *
 * @param lateness in milliseconds; if absent, a record is judged by its own late mark instead
 * @param earlyMillis the period of early results, or 0
 */
public record WindowPolicy(Windows windows, OptionalLong lateness, long earlyMillis) {
  public static WindowPolicy of(Windows windows) {
    return new WindowPolicy(windows, OptionalLong.empty(), 0);
  }

  public WindowPolicy allowing(Duration allowed) {
    long millis =
        allowed.isZero() ? 0 : DurationLimits.positiveMillis("The allowed lateness", allowed);
    return new WindowPolicy(windows, OptionalLong.of(millis), earlyMillis);
  }

  public WindowPolicy firingEarly(Duration period) {
    return new WindowPolicy(
        windows, lateness, DurationLimits.positiveMillis("The period of early results", period));
  }

  /** Whether no window is ever made of parts. */
  public boolean hasOnePaneEach() {
    return windows.slide().isPresent() && !WindowGrid.of(windows).overlaps();
  }

  public <T, A> WindowContents<T, A> panes(KeyedContext<?> context, Fold<T, A> fold) {
    boolean slides = windows.slide().isPresent() && WindowGrid.of(windows).overlaps();
    return slides && lateness.isEmpty() && earlyMillis == 0
        ? new SlidingPanes<>(context, fold)
        : new Panes<>(context, fold);
  }

  public <T, V> TimeWindows<T, V> setUp(
      KeyedContext<?> context, WindowContents<T, V> contents, TimeWindows.Results<V> results) {
    return windows.slide().isPresent()
        ? new GridWindows<>(context, this, contents, results)
        : new SessionWindows<>(context, this, contents, results);
  }

  /** All that the stored panes and timers depend on. */
  public String pin() {
    return windows
        + (lateness.isPresent() ? ", late by " + Duration.ofMillis(lateness.getAsLong()) : "")
        + (earlyMillis > 0 ? ", with early results" : "");
  }
}
