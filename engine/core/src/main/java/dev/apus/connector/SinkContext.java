package dev.apus.connector;

import java.util.Optional;

/**
 * Who a {@link SinkWriter} is. No two writers of a job agree in step, generation, subtask and
 * claim, and all that earlier generations committed has been published.
 */
public interface SinkContext {
  String job();

  /** Tells this job from others that had its name, such as one with another state folder. */
  String jobId();

  String step();

  /** Rises when the job is rescaled or changed. */
  int generation();

  int subtask();

  int parallelism();

  /** Rises each time that this subtask starts within its generation. */
  long claim();

  /** The id of the record being written, for a sink that {@link Sink#readsIds}. */
  String id();

  /**
   * Where in its source the record being written comes from, for a sink that {@link
   * Sink#readsPositions}. It is absent for what a timer or a visit emitted.
   */
  Optional<Position> position();

  /** A place in a source, as a {@link dev.apus.BadRecord} gives it. */
  record Position(String partition, long offset) {
    @Override
    public String toString() {
      return partition + ":" + offset;
    }
  }
}
