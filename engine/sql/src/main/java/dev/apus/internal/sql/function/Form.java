package dev.apus.internal.sql.function;

/** The functions that are not {@linkplain Builtins strict}, and so are compiled one by one. */
public final class Form {
  public static final String AND = "and";
  public static final String OR = "or";
  public static final String IS_NULL = "isNull";

  /** Conditions and their values in turn, and then the value if none holds. */
  public static final String CASE = "case";

  public static final String COALESCE = "coalesce";

  /** Like the next, it passes over nulls. */
  public static final String LEAST = "least";

  public static final String GREATEST = "greatest";

  /** {@code IS NOT DISTINCT FROM}. */
  public static final String SAME = "same";

  /** Whether the first operand is among the others, which are literals and not null. */
  public static final String IN = "in";

  /** Processing time. */
  public static final String NOW = "now";

  /** What stands before the name of a function that the user has registered. */
  public static final String USER = "user:";

  private Form() {}
}
