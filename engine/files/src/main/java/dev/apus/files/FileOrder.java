package dev.apus.files;

import dev.apus.connector.SourceContext;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The order in which files were written, as far as their names tell. Numbers go by their values, so
 * {@code day9} is before {@code day10}. A rotated log is before the one that it was rotated from,
 * and {@code log.2} before {@code log.1}.
 */
final class FileOrder {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final Pattern COUNTER = Pattern.compile("\\.(\\d{1,4})(?:\\.gz)?");

  /** Wide enough for a time in nanoseconds. */
  private static final int DIGITS = 20;

  /** The age is 0 for a file that was not rotated, and is higher for an older one. */
  private record Rank(String base, int age, String name, String partition) {
    static final Comparator<Rank> ORDER =
        Comparator.comparing(Rank::base)
            .thenComparingInt(rank -> -rank.age)
            .thenComparing(Rank::name);
  }

  private FileOrder() {}

  static List<String> sorted(Collection<String> partitions) {
    return partitions.stream()
        .map(FileOrder::rankOf)
        .sorted(Rank.ORDER)
        .map(Rank::partition)
        .toList();
  }

  private static Rank rankOf(String partition) {
    String name = SourceContext.labelOf(partition);
    String base = Rotation.baseOf(name);
    Matcher counter = COUNTER.matcher(name.startsWith(base) ? name.substring(base.length()) : "");
    int age =
        name.equals(base) ? 0 : 1 + (counter.matches() ? Integer.parseInt(counter.group(1)) : 0);
    return new Rank(padded(base), age, padded(name), partition);
  }

  private static String padded(String name) {
    return NUMBER
        .matcher(name)
        .replaceAll(
            number -> "0".repeat(Math.max(0, DIGITS - number.group().length())) + number.group());
  }
}
