package dev.apus.files;

import java.io.IOException;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file's place in the order in which files were written, as far as their names tell. Numbers go
 * by their values, so {@code day9} is before {@code day10}. A rotated log is before the one that it
 * was rotated from, and {@code log.2} before {@code log.1}.
 *
 * @param age 0 unless the file was rotated, and higher for a higher counter
 */
record FileOrder(String base, int age, String name) implements Comparable<FileOrder> {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final Pattern COUNTED =
      Pattern.compile("(.*)\\.(\\d{1,4})((?:\\.\\p{Alpha}+)??)(?:\\.gz)?");

  /** Wide enough for a time in nanoseconds. */
  private static final int DIGITS = 20;

  private static final Comparator<FileOrder> OLDEST_FIRST =
      Comparator.comparing(FileOrder::base)
          .thenComparingInt(file -> -file.age)
          .thenComparing(FileOrder::name);

  static FileOrder of(SourcePath input, String name) throws IOException {
    if (!Rotation.isRotated(input, name)) {
      return new FileOrder(padded(name), 0, name);
    }
    String base = Rotation.baseOf(name);
    Matcher parts = COUNTED.matcher(name);
    boolean isCounted = parts.matches() && base.equals(parts.group(1) + parts.group(3));
    return new FileOrder(
        padded(base), 1 + (isCounted ? Integer.parseInt(parts.group(2)) : 0), padded(name));
  }

  @Override
  public int compareTo(FileOrder other) {
    return OLDEST_FIRST.compare(this, other);
  }

  private static String padded(String name) {
    return NUMBER
        .matcher(name)
        .replaceAll(
            number -> "0".repeat(Math.max(0, DIGITS - number.group().length())) + number.group());
  }
}
