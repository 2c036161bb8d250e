package dev.apus;

/** A committed result, as a subscriber gets it. */
public interface Received<T> {
  /** Its message id, which is the same each time that it is delivered. */
  String id();

  T value();

  /**
   * Says that it need not be delivered again. Any thread may call this, in any order. It is stored
   * within a second, once all before it are acknowledged too; until then a crash brings it back.
   */
  void acknowledge();
}
