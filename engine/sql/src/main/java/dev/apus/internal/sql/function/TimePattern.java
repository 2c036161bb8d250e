package dev.apus.internal.sql.function;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A pattern of {@link DateTimeFormatter} that remembers its last text, as times come in order. */
public final class TimePattern {
  private record Formatted(long tick, String text) {}

  private final DateTimeFormatter formatter;

  /** The microseconds within which all times have the same text. */
  private final long resolution;

  private @Nullable Formatted last;

  TimePattern(String pattern) {
    formatter = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).withZone(ZoneOffset.UTC);
    resolution = pattern.matches("(?s).*[SnNA].*") ? 1 : TimeFunctions.SECOND;
  }

  String format(long micros) {
    long tick = Math.floorDiv(micros, resolution);
    Formatted known = last;
    if (known == null || known.tick != tick) {
      known = new Formatted(tick, formatter.format(TimeFunctions.toInstant(micros)));
      last = known;
    }
    return known.text;
  }
}
