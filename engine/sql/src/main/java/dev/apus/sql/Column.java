package dev.apus.sql;

import dev.apus.ApusException;
import dev.apus.internal.sql.binding.JavaType;
import java.util.List;

/**
 * A column of {@link Row}s. Any of its values may be null.
 *
 * @param path its name, or for a field of a nested object, the names that lead to it
 * @param type {@code Long}, {@code Double}, {@code BigDecimal}, {@code String}, {@code Boolean},
 *     {@code LocalDate}, {@code LocalTime}, {@code Instant}, {@code Duration} or {@code Period}
 */
public record Column(List<String> path, Class<?> type) {
  public Column {
    path = List.copyOf(path);
    if (path.isEmpty()) {
      throw new ApusException("A column needs a name.");
    }
    type = JavaType.required(type, "Column '" + String.join(".", path) + "'").javaClass();
  }

  public static Column of(String name, Class<?> type) {
    return new Column(List.of(name), type);
  }

  /** Its path, joined by dots. */
  public String name() {
    return String.join(".", path);
  }

  JavaType javaType() {
    return JavaType.of(type).orElseThrow();
  }
}
