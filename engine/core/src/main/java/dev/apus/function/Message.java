package dev.apus.function;

/** One record of a batch. It is valid during the call that was given it. */
public interface Message<T> {
  T value();

  /** See {@link Context#eventTime}. */
  long eventTime();

  /** See {@link Context#isLate}. */
  boolean isLate();

  /** The record's id, if the step has asked for {@link Context#ids}. */
  String id();
}
