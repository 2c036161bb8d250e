package dev.apus.sql.suites;

import static java.util.stream.Collectors.joining;

import dev.apus.sql.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes, shows and compares rows. */
final class Rows {
  private static final int MOST_SHOWN = 40;
  private static final double TOLERANCE = 1e-11;

  private Rows() {}

  /** A row in which an {@code int} stands for a BIGINT. */
  static Row of(@Nullable Object... values) {
    return Row.of(
        Arrays.stream(values)
            .map(value -> value instanceof Integer small ? Long.valueOf(small) : value)
            .toArray());
  }

  static List<@Nullable Object> values(Row row) {
    List<@Nullable Object> values = new ArrayList<>();
    IntStream.range(0, row.size()).forEach(i -> values.add(row.get(i)));
    return values;
  }

  static Row project(Row row, int... positions) {
    @Nullable Object[] values = new Object[positions.length];
    for (int i = 0; i < positions.length; i++) {
      values[i] = row.get(positions[i]);
    }
    return Row.of(values);
  }

  static Row first(int count, Row row) {
    return project(row, IntStream.range(0, count).toArray());
  }

  static String show(List<Row> rows) {
    String shown =
        rows.stream().limit(MOST_SHOWN).map(row -> "\n  " + values(row)).collect(joining());
    return rows.size() > MOST_SHOWN ? shown + "\n  and more, " + rows.size() + " in all" : shown;
  }

  /** Fails unless both have the same rows as often, in any order. */
  static void assertSame(List<Row> expected, List<Row> actual) {
    Map<Row, Integer> surplus = new LinkedHashMap<>();
    actual.forEach(row -> surplus.merge(canonical(row), 1, Integer::sum));
    List<Row> unmatched = new ArrayList<>();
    for (Row row : expected) {
      if (surplus.getOrDefault(canonical(row), 0) > 0) {
        surplus.merge(canonical(row), -1, Integer::sum);
      } else {
        unmatched.add(row);
      }
    }
    List<Row> extra = new ArrayList<>();
    surplus.forEach((row, count) -> extra.addAll(Collections.nCopies(count, row)));
    List<Row> missing = new ArrayList<>();
    for (Row row : unmatched) {
      extra.stream()
          .filter(other -> matches(row, other))
          .findFirst()
          .ifPresentOrElse(extra::remove, () -> missing.add(row));
    }
    if (!missing.isEmpty() || !extra.isEmpty()) {
      throw new AssertionError(
          "Expected %d rows and got %d.\nMissing:%s\nExtra:%s"
              .formatted(expected.size(), actual.size(), show(missing), show(extra)));
    }
  }

  /** Numbers match by value, whatever their types. Only an expected double may be rounded. */
  static boolean matches(@Nullable Object expected, @Nullable Object actual) {
    if (expected instanceof Double wanted
        && Double.isFinite(wanted)
        && actual instanceof Number got) {
      return Math.abs(wanted - got.doubleValue()) <= TOLERANCE * Math.max(1, Math.abs(wanted));
    }
    return Objects.equals(canonicalValue(expected), canonicalValue(actual));
  }

  /** The same row for all rows that SQL holds equal. */
  static Row canonical(Row row) {
    return Row.of(values(row).stream().map(Rows::canonicalValue).toArray());
  }

  private static boolean matches(Row expected, Row actual) {
    return expected.size() == actual.size()
        && IntStream.range(0, expected.size())
            .allMatch(i -> matches(expected.get(i), actual.get(i)));
  }

  private static @Nullable Object canonicalValue(@Nullable Object value) {
    if (!(value instanceof Number) || (value instanceof Double real && !Double.isFinite(real))) {
      return value;
    }
    BigDecimal number = new BigDecimal(value.toString()).stripTrailingZeros();
    return number.scale() < 0 ? number.setScale(0) : number;
  }
}
