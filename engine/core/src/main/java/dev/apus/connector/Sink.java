package dev.apus.connector;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import java.time.Duration;

/**
 * Takes results out of the engine exactly once, in two steps: each epoch's records are staged, and
 * are published once the journal names what was staged.
 *
 * <p>All subtasks share one instance. Failures are treated as those of a {@link Source} are.
 *
 * @param <S> what the journal keeps of a staged epoch: the records, or where they are
 */
public interface Sink<T, S> {
  /** The codec of what {@link SinkWriter#prepare} returns. */
  Codec<S> stagedCodec();

  /** Makes the writer of one subtask, each time that it starts or its writer has failed. */
  SinkWriter<T, S> open(SinkContext context) throws Exception;

  /**
   * Removes all that any job has written to the destination, for good. It is called only for a
   * {@linkplain dev.apus.Table#mirror mirror}, when its job first starts after a restore. A writer
   * is then given all the table's rows. After a crash, both are done again.
   */
  default void clear(SinkContext context) throws Exception {
    throw new ApusException(
        "Mirror '%s' must be rebuilt, since its job was restored from a backup, and its sink cannot empty its destination. Override Sink.clear."
            .formatted(context.step()));
  }

  /**
   * How long an epoch waits for more records, for sinks that prefer large ones. A sink that lingers
   * has subtasks of its own, and is not fused into the step that feeds it.
   */
  default Duration linger() {
    return Duration.ZERO;
  }

  /** Whether writers call {@link SinkContext#id}. Ids are only built for sinks that do. */
  default boolean readsIds() {
    return false;
  }

  /** Likewise for {@link SinkContext#position}. */
  default boolean readsPositions() {
    return false;
  }
}
