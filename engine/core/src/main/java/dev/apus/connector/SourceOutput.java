package dev.apus.connector;

/**
 * Takes what a {@link SourceReader} reads. An offset tells a record from the others of its
 * partition, in a way that means something to people: in a file it is the line number.
 */
public interface SourceOutput<T> {
  /** Whether one more record may be emitted or rejected. */
  boolean wantsMore();

  void emit(T record, long offset);

  /** Reports input that cannot be made into a record. That fails a job that has no use for it. */
  void reject(long offset, String reason, String text);
}
