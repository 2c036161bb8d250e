package dev.apus.time;

import java.time.Instant;

/** The span {@code [start, end)} that a result is for, and why it was given. */
public record Window(Instant start, Instant end, Firing firing) {
  /** A window may give several results, each of which replaces those before it. */
  public enum Firing {
    /** The window is still open, and early results were asked for. */
    EARLY,
    /** The watermark has reached the window's end. */
    ON_TIME,
    /** A record came after that, within the allowed lateness. */
    LATE
  }
}
