package dev.apus.files;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names of a file's columns or fields. */
final class ColumnNames {
  /** What comes before the number of a column that has no name. */
  static final String UNNAMED = "column";

  private static final int MAX_LISTED_CHARS = 1000;
  private static final int MAX_SHOWN_CHARS = 100;
  private static final Pattern IGNORED = Pattern.compile("[\\h\\v_\\uFEFF]");

  private ColumnNames() {}

  /** What is left of a name without case, spaces and underscores. */
  static String loosely(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    // Every cell of a row of text may come here, and the pattern is slow.
    for (int at = 0; at < lower.length(); at++) {
      char c = lower.charAt(at);
      if (c <= ' ' || c >= 127 || c == '_') {
        return IGNORED.matcher(lower).replaceAll("");
      }
    }
    return lower;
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

  /** A name of its own for each cell of a header. A row of empty cells is no header, and stays. */
  static List<String> distinct(List<String> cells) {
    Set<String> taken = new HashSet<>(cells);
    if (taken.equals(Set.of(""))) {
      return cells;
    }
    Map<String, Integer> uses = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String cell : cells) {
      String stem = cell.isEmpty() ? UNNAMED + (names.size() + 1) : cell;
      String name;
      // A name that is made up must not be one that the header has elsewhere.
      do {
        int use = uses.merge(stem, 1, Integer::sum);
        name = use == 1 ? stem : stem + "_" + use;
      } while (!name.equals(cell) && !taken.add(name));
      names.add(name);
    }
    return names;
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
