package dev.apus.internal.model.graph;

/** All the records that one key has in a turn, from all inputs. It is valid during its call. */
public interface KeyRun {
  /** At least 1. */
  int size();

  /** The number of the input that a record came by. */
  int inputOf(int index);

  /** A record, which is made only when it is asked for. */
  Object get(int index);

  /** See {@link dev.apus.function.Context#isLate}. */
  boolean isLate(int index);

  /** The greatest of the records' event times. */
  long latestTime();
}
