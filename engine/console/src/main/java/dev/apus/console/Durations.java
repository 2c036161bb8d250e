package dev.apus.console;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lengths of time as the command line writes them. Every option of type {@link Duration} is read
 * so.
 */
public final class Durations {
  private static final Pattern SYNTAX = Pattern.compile("0*(\\d{1,9})([a-z]+)");

  private record Unit(String suffix, Duration length) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("d", Duration.ofDays(1)),
          new Unit("h", Duration.ofHours(1)),
          new Unit("m", Duration.ofMinutes(1)),
          new Unit("s", Duration.ofSeconds(1)),
          new Unit("ms", Duration.ofMillis(1)));

  private Durations() {}

  /** A short text for a length that is at least this one, and at most a tenth more. */
  public static String atLeast(Duration length) {
    for (Unit unit : UNITS) {
      long count = length.plus(unit.length).minusNanos(1).dividedBy(unit.length);
      if (count >= 10 || unit.length.multipliedBy(count).equals(length)) {
        return count + unit.suffix;
      }
    }
    return length.plusNanos(999_999).toMillis() + "ms";
  }

  static Optional<Duration> parse(String text) {
    Matcher parts = SYNTAX.matcher(text);
    if (!parts.matches()) {
      return text.equals("0") ? Optional.of(Duration.ZERO) : Optional.empty();
    }
    return UNITS.stream()
        .filter(unit -> unit.suffix.equals(parts.group(2)))
        .findFirst()
        .map(unit -> unit.length.multipliedBy(Long.parseLong(parts.group(1))));
  }
}
