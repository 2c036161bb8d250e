package dev.apus.internal.sql.code;

import org.jspecify.annotations.Nullable;

/** Makes an application's object of values as their types hold them. */
public interface RecordMaker {
  Object make(@Nullable Object[] values, long weight);
}
