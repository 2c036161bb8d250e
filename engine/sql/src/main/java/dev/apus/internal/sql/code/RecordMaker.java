package dev.apus.internal.sql.code;

/** Makes an application's object of a tuple. */
public interface RecordMaker {
  Object make(Tuple row);
}
