package dev.apus.sql.suites;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.sql.Row;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query of sqllogictest.
 *
 * @param types a letter for each column: I for an integer, T for text
 * @param sorting {@code nosort}, {@code rowsort} or {@code valuesort}
 * @param answer one value to a line, or one line with their number and hash
 */
record LogicQuery(
    String file,
    int line,
    String text,
    List<InputTable> tables,
    String types,
    String sorting,
    List<String> answer) {

  /** How the rows differ from the answer, if they do. */
  Optional<String> differenceOf(List<Row> rows) {
    if (rows.stream().anyMatch(row -> row.size() != types.length())) {
      return Optional.of("Expected " + types.length() + " columns:" + Rows.show(rows));
    }
    List<String> values = valuesOf(rows);
    boolean isHashed = answer.size() == 1 && answer.get(0).contains(" values hashing to ");
    List<String> got =
        isHashed ? List.of(values.size() + " values hashing to " + md5(values)) : values;
    return got.equals(answer)
        ? Optional.empty()
        : Optional.of("Expected " + answer + ", got " + got);
  }

  private List<String> valuesOf(List<Row> rows) {
    Stream<String[]> texts = rows.stream().map(this::format);
    return switch (sorting) {
      case "nosort" -> texts.flatMap(Arrays::stream).toList();
      case "rowsort" -> texts.sorted(Arrays::compare).flatMap(Arrays::stream).toList();
      case "valuesort" -> texts.flatMap(Arrays::stream).sorted().toList();
      default -> throw new IllegalArgumentException(sorting);
    };
  }

  private String[] format(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> format(row.get(i), types.charAt(i)))
        .toArray(String[]::new);
  }

  private static String format(@Nullable Object value, char type) {
    if (value == null) {
      return "NULL";
    }
    if (type == 'I' && value instanceof Number number) {
      return Long.toString(number.longValue());
    }
    return value.equals("") ? "(empty)" : value.toString();
  }

  private static String md5(List<String> values) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      values.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
