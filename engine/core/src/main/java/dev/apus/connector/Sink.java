package dev.apus.connector;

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
