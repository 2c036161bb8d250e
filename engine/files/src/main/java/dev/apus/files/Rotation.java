package dev.apus.files;

import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;

/** The names that log rotation gives, such as {@code app.log.2.gz} or {@code app-20240501.log}. */
final class Rotation {
  private static final Pattern SUFFIX =
      Pattern.compile(
          "(?:\\.\\d{1,4}|[-._]\\d{4}-?\\d\\d-?\\d\\d[\\d._-]*?)(\\.(?!gz$|bz2$|xz$|zst$)\\p{Alpha}+)?(?:\\.(?:gz|bz2|xz|zst))?$");

  private Rotation() {}

  /** The name that a file would have had before any rotation. */
  static String baseOf(String name) {
    return SUFFIX.matcher(name).replaceFirst("$1");
  }

  /** Files with a date before their extension are only rotated ones beside their original. */
  static boolean isRotated(SourcePath input, String name) throws IOException {
    String base = baseOf(name);
    return !base.equals(name) && (name.startsWith(base) || Files.exists(input.file(base)));
  }

  /** Whether a rotation may have given a file's content another name. */
  static boolean mayRename(SourcePath input, String from, String to) throws IOException {
    return (to.startsWith(from + ".") || to.startsWith(from + "-"))
        || (baseOf(to).equals(baseOf(from))
            && !to.equals(baseOf(to))
            && (from.equals(baseOf(from)) || isRotated(input, to)));
  }
}
