package dev.apus.files;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names of a file's columns or fields. */
final class ColumnNames {
  private static final int MAX_LISTED_CHARS = 1000;
  private static final int MAX_SHOWN_CHARS = 100;
  private static final Pattern IGNORED = Pattern.compile("[\\h\\v_\\uFEFF]");

  private ColumnNames() {}

  /** What is left of a name without case, spaces and underscores. */
  static String loosely(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    // Every cell of a row of text may come here, and the pattern is slow.
    boolean isBare = lower.chars().allMatch(c -> c > ' ' && c < 127 && c != '_');
    return isBare ? lower : IGNORED.matcher(lower).replaceAll("");
  }

  static Set<String> loosely(Collection<String> names) {
    return names.stream().map(ColumnNames::loosely).collect(Collectors.toCollection(HashSet::new));
  }

  /** The names that may be meant. An exact match wins over those that are only loosely equal. */
  static List<String> matches(String wanted, Collection<String> names) {
    List<String> exact = names.stream().filter(wanted::equals).toList();
    String loose = loosely(wanted);
    return exact.isEmpty()
        ? names.stream().filter(name -> loosely(name).equals(loose)).toList()
        : exact;
  }

  static String listed(Collection<String> names) {
    return harmless(String.join(", ", names), MAX_LISTED_CHARS);
  }

  static String shown(String text) {
    return harmless(text, MAX_SHOWN_CHARS);
  }

  /** For a message, where text must be short and harmless whatever the file holds. */
  private static String harmless(String text, int limit) {
    return (text.length() > limit ? text.substring(0, limit) + "..." : text)
        .replaceAll("\\p{Cc}", "?");
  }
}
