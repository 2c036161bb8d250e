package dev.apus.sqlconsole;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The types that a table's column can have, by their names in SQL. */
enum ColumnType {
  BIGINT(Long.class, "INT", "INTEGER", "SMALLINT", "TINYINT"),
  DECIMAL(BigDecimal.class, "NUMERIC"),
  DOUBLE(Double.class, "DOUBLE PRECISION", "FLOAT", "REAL"),
  BOOLEAN(Boolean.class),
  DATE(LocalDate.class),
  TIMESTAMP(Instant.class),
  VARCHAR(String.class, "TEXT", "STRING");

  final Class<?> javaClass;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> aliases;

  ColumnType(Class<?> javaClass, String... aliases) {
    this.javaClass = javaClass;
    this.aliases = List.of(aliases);
  }

  /** A length or a precision is ignored, so that no value is cut. */
  static Optional<ColumnType> named(String text) {
    String name = text.replaceFirst("\\([\\d, ]+\\)", "").strip().toUpperCase(Locale.ROOT);
    return Stream.of(values())
        .filter(type -> type.name().equals(name) || type.aliases.contains(name))
        .findFirst();
  }

  static ColumnType of(Class<?> javaClass) {
    return Stream.of(values())
        .filter(type -> type.javaClass == javaClass)
        .findFirst()
        .orElseThrow();
  }
}
