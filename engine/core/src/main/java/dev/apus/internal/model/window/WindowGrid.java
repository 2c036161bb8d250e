package dev.apus.internal.model.window;

import dev.apus.time.Windows;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * Windows at regular places, numbered in order. They are laid out in units, which are milliseconds
 * or the calendar days of a zone.
 */
public final class WindowGrid {
  /**
   * A stretch in which no window starts or ends.
   *
   * @param first with {@code last}, the windows that hold it; none if it is the greater
   */
  record Pane(long start, long end, long first, long last) {}

  private final long size;
  private final long slide;
  private final long offset;
  private final @Nullable ZoneId zone;
  private final LocalTime dayStart;

  /** The next record is usually in the same pane as the last. */
  private Pane recent = new Pane(0, 0, 0, 0);

  WindowGrid(long size, long slide, long offset, @Nullable ZoneId zone, LocalTime dayStart) {
    this.size = size;
    this.slide = slide;
    this.offset = offset;
    this.zone = zone;
    this.dayStart = dayStart;
  }

  static WindowGrid of(Windows windows) {
    long unit = windows.zone().isPresent() ? Duration.ofDays(1).toMillis() : 1;
    return new WindowGrid(
        windows.size().toMillis() / unit,
        windows.slide().orElseThrow().toMillis() / unit,
        Math.floorDiv(windows.offset().toMillis(), unit),
        windows.zone().orElse(null),
        LocalTime.MIDNIGHT.plus(windows.offset()));
  }

  boolean overlaps() {
    return size > slide;
  }

  long start(long window) {
    return timeOf(window * slide + offset);
  }

  long end(long window) {
    return timeOf(window * slide + offset + size);
  }

  /** The first window that ends after a time. */
  long firstAfter(long time) {
    return Math.floorDiv(unitOf(time) - offset - size, slide) + 1;
  }

  Pane paneOf(long time) {
    if (time < recent.start || time >= recent.end) {
      long first = firstAfter(time);
      long last = Math.floorDiv(unitOf(time) - offset, slide);
      recent =
          new Pane(
              Math.max(start(last), end(first - 1)),
              Math.min(start(last + 1), end(first)),
              first,
              last);
    }
    return recent;
  }

  private long timeOf(long unit) {
    if (zone == null) {
      return unit;
    }
    LocalDateTime start = LocalDate.ofEpochDay(unit).atTime(dayStart);
    // A start that the clocks skip comes when they do.
    ZoneOffsetTransition change = zone.getRules().getTransition(start);
    return (change != null && change.isGap() ? change.getInstant() : start.atZone(zone).toInstant())
        .toEpochMilli();
  }

  private long unitOf(long time) {
    if (zone == null) {
      return time;
    }
    long day = LocalDate.ofInstant(Instant.ofEpochMilli(time), zone).toEpochDay();
    // Where the clocks go back across midnight, the next day has begun all the same.
    return time >= timeOf(day + 1) ? day + 1 : time >= timeOf(day) ? day : day - 1;
  }
}
