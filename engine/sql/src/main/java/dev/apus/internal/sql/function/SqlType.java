package dev.apus.internal.sql.function;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** The type of a value while a query runs. Stored plans have these names. */
public enum SqlType {
  BOOLEAN(boolean.class),
  /** Every whole number. */
  BIGINT(long.class),
  DOUBLE(double.class),
  /** Of any precision and scale. */
  DECIMAL(BigDecimal.class),
  TEXT(String.class),
  /** Days since 1970. */
  DATE(long.class),
  /** Microseconds since midnight. */
  TIME(long.class),
  /** Microseconds since 1970, in UTC. */
  TIMESTAMP(long.class),
  /** Microseconds. */
  INTERVAL(long.class),
  MONTHS(long.class),
  /** This and the next are a function's argument in compiled form, and never a column. */
  PATTERN(Pattern.class),
  TIME_PATTERN(TimePattern.class),
  /** Nested fields, which the planner takes apart. */
  ROW(void.class);

  private final Class<?> storage;

  SqlType(Class<?> storage) {
    this.storage = storage;
  }

  /** The Java type that holds its values. */
  public Class<?> storage() {
    return storage;
  }

  public boolean isLong() {
    return storage == long.class;
  }

  public boolean isNumber() {
    return this == BIGINT || this == DOUBLE || this == DECIMAL;
  }

  /** Reads what {@code toString} made of a value as it is held. */
  public Object parse(String text) {
    return switch (this) {
      case BOOLEAN -> Boolean.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case TEXT -> text;
      default -> Long.valueOf(text);
    };
  }
}
