package dev.apus.connector;

/** Reads one partition, on one thread. The engine may close it and open another at any position. */
public interface SourceReader<T, P> {
  /**
   * Emits or rejects the next records, one at a time while {@link SourceOutput#wantsMore} holds,
   * without waiting for any that have yet to arrive.
   */
  Status read(SourceOutput<T> out) throws Exception;

  /** The place after the last record that was emitted or rejected. */
  P position();

  /**
   * Whether the last read moved the position although it gave nothing, such as past records that
   * are not meant for readers. The position is then stored all the same.
   */
  default boolean hasSkipped() {
    return false;
  }

  default void close() throws Exception {}

  /** Why a reader stopped. */
  enum Status {
    /** More may be there already. */
    MORE,
    /** Nothing more is there now. */
    CAUGHT_UP,
    /** Nothing more will ever be there. */
    END
  }
}
