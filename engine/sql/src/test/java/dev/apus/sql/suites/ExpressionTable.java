package dev.apus.sql.suites;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.apus.sql.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates many expressions in one query, and halves it to find those that fail. */
final class ExpressionTable {
  private ExpressionTable() {}

  /**
   * Says what is wrong with each expression that is.
   *
   * @param table has the column {@code id}
   * @param expected each expression's values, in the order of the ids
   */
  static List<String> faultsOf(InputTable table, Map<String, List<@Nullable Object>> expected) {
    return faultsOf(List.copyOf(expected.keySet()), table, expected);
  }

  static String select(List<String> expressions) {
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> expressions.get(i) + " AS c" + i)
        .collect(joining(",\n", "SELECT ", " FROM t ORDER BY id"));
  }

  static List<@Nullable Object> column(List<Row> rows, int index) {
    List<@Nullable Object> values = new ArrayList<>();
    rows.forEach(row -> values.add(row.get(index)));
    return values;
  }

  private static List<String> faultsOf(
      List<String> expressions, InputTable table, Map<String, List<@Nullable Object>> expected) {
    List<Row> rows;
    try {
      rows = QueryRun.answer(select(expressions), table);
    } catch (RuntimeException | AssertionError e) {
      int half = expressions.size() / 2;
      return half == 0
          ? List.of(expressions.get(0) + " threw " + e)
          : Stream.of(expressions.subList(0, half), expressions.subList(half, expressions.size()))
              .flatMap(part -> faultsOf(part, table, expected).stream())
              .toList();
    }
    List<String> faults = new ArrayList<>();
    for (int i = 0; i < expressions.size(); i++) {
      List<@Nullable Object> wanted = requireNonNull(expected.get(expressions.get(i)));
      List<@Nullable Object> got = column(rows, i);
      if (got.size() != wanted.size()
          || !IntStream.range(0, got.size())
              .allMatch(row -> Rows.matches(wanted.get(row), got.get(row)))) {
        faults.add("%s gave %s, not %s".formatted(expressions.get(i), got, wanted));
      }
    }
    return faults;
  }
}
