package dev.apus.testkit;

import dev.apus.internal.contracts.util.Display;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** How two lists of records differ, whatever their order. */
final class Difference {
  private static final int MOST_SHOWN = 5;

  private Difference() {}

  /** In words, if they do. Records are the same if their identities are equal. */
  static Optional<String> between(
      List<Object> expected, List<Object> actual, Function<Object, ?> identity) {
    List<Object> missing = without(expected, actual, identity);
    List<Object> extra = without(actual, expected, identity);
    return missing.isEmpty() && extra.isEmpty()
        ? Optional.empty()
        : Optional.of(list("missing", missing) + list("extra", extra));
  }

  private static List<Object> without(
      List<Object> all, List<Object> others, Function<Object, ?> identity) {
    Map<Object, Integer> unmatched = new HashMap<>();
    others.forEach(record -> unmatched.merge(identity.apply(record), 1, Integer::sum));
    List<Object> left = new ArrayList<>();
    for (Object record : all) {
      if (unmatched.merge(identity.apply(record), -1, Integer::sum) < 0) {
        left.add(record);
      }
    }
    return left;
  }

  private static String list(String label, List<Object> records) {
    if (records.isEmpty()) {
      return "";
    }
    String shown =
        records.stream().limit(MOST_SHOWN).map(Display::of).collect(Collectors.joining(", "));
    return "\n  %d %s: %s%s"
        .formatted(records.size(), label, shown, records.size() > MOST_SHOWN ? ", ..." : "");
  }
}
