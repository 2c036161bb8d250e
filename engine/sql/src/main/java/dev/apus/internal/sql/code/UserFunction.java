package dev.apus.internal.sql.code;

import org.jspecify.annotations.Nullable;

/** A function that the user has registered. It is not called with nulls. */
public interface UserFunction {
  /** Takes and gives values as their types hold them. */
  @Nullable Object call(Object[] arguments);
}
