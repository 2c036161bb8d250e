package dev.apus.time;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.DurationLimits;
import dev.apus.internal.contracts.util.WindowLimits;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How event time is cut into windows. A window is {@code [start, end)}, and closes when the
 * watermark reaches its end. Instances are immutable.
 */
public final class Windows {
  /** The most windows that one record may fall into. */
  public static final int MAX_OVERLAP = WindowLimits.MAX_OVERLAP;

  private static final Duration DAY = Duration.ofDays(1);

  private final Duration size;
  private final @Nullable Duration slide;
  private final Duration offset;
  private final @Nullable ZoneId zone;

  private Windows(Duration size, @Nullable Duration slide, Duration offset, @Nullable ZoneId zone) {
    this.size = size;
    this.slide = slide;
    this.offset = offset;
    this.zone = zone;
  }

  /** Windows that follow one another, and start at multiples of their size since 1970. */
  public static Windows tumbling(Duration size) {
    return sliding(size, size);
  }

  /**
   * A window starts at every multiple of the slide. With a slide above the size, a record between
   * two is in neither.
   */
  public static Windows sliding(Duration size, Duration slide) {
    long sizeMillis = DurationLimits.positiveMillis("A window's size", size);
    WindowLimits.checkOverlap(
        sizeMillis,
        DurationLimits.positiveMillis("A window's slide", slide),
        size + " every " + slide);
    return new Windows(size, slide, Duration.ZERO, null);
  }

  /** From midnight to midnight in a zone, which is 23 or 25 hours when the clocks change. */
  public static Windows days(ZoneId zone) {
    return days(1, 1, zone);
  }

  /** Windows of so many calendar days, one starting every so many since 1 January 1970. */
  public static Windows days(int size, int slide, ZoneId zone) {
    Windows plain = sliding(DAY.multipliedBy(size), DAY.multipliedBy(slide));
    return new Windows(plain.size, plain.slide, Duration.ZERO, requireNonNull(zone));
  }

  /**
   * A key's records share a session while each is less than the gap from the next. A session runs
   * from its first record to its last plus the gap.
   */
  public static Windows sessions(Duration gap) {
    DurationLimits.positiveMillis("A session's gap", gap);
    return new Windows(gap, null, Duration.ZERO, null);
  }

  /**
   * Moves every window later, or for a negative offset earlier. Calendar days move on their zone's
   * clocks, so by 6 hours they begin at 06:00 all year.
   */
  public Windows shiftedBy(Duration offset) {
    DurationLimits.millis("A window's offset", offset);
    if (slide == null) {
      throw new ApusException("Sessions take no offset, since their records place them.");
    }
    return new Windows(size, slide, offset, zone);
  }

  /** For sessions, the gap. A calendar day is given as 24 hours. */
  public Duration size() {
    return size;
  }

  /** Absent for sessions. */
  public Optional<Duration> slide() {
    return Optional.ofNullable(slide);
  }

  public Duration offset() {
    return offset;
  }

  /** Present for calendar days. */
  public Optional<ZoneId> zone() {
    return Optional.ofNullable(zone);
  }

  /** A job stores this text, to refuse other windows for the state that it has. */
  @Override
  public String toString() {
    return slide == null
        ? "sessions with a gap of " + size
        : size
            + " every "
            + slide
            + (offset.isZero() ? "" : " from " + offset)
            + (zone == null ? "" : " in " + zone.normalized());
  }
}
