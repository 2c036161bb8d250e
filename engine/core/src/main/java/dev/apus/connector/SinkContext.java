package dev.apus.connector;

import dev.apus.ApusException;
import java.util.Optional;

/**
 * Who a {@link SinkWriter} is. No two writers of a job agree in step, generation, subtask and
 * claim, and all that earlier generations committed has been published.
 */
public interface SinkContext {
  String job();

  /**
   * Tells this job from others that had its name, such as one with another state folder. It changes
   * when the sink is {@linkplain dev.apus.Engine#resetSink reset}.
   */
  String jobId();

  String step();

  /** Rises when the job is rescaled or changed. */
  int generation();

  int subtask();

  int parallelism();

  /** Rises with each writer that this subtask opens within its generation. */
  long claim();

  /** The id of the record being written, for a sink that {@link Sink#readsIds}. */
  String id();

  /**
   * Where in its source the record being written comes from, for a sink that {@link
   * Sink#readsPositions}. It is absent for what a timer or a visit emitted.
   */
  Optional<Position> position();

  /** The last epoch of this subtask that the journal knows to be published, in any generation. */
  default Mark lastPublished() {
    return Mark.NONE;
  }

  /**
   * Compares the destination's mark for this job id, step and subtask with the journal. Call it
   * when the writer opens. A mark after all that the journal has staged, or before {@link
   * #lastPublished}, is a {@linkplain #disagree disagreement}.
   *
   * @param place where the mark is kept, as in "the table apus_marks"
   */
  default void checkMark(Mark found, String place) {}

  /**
   * Stops the job, since the destination is not as the journal says, and tells the user the ways
   * on. It returns only if the user has {@linkplain dev.apus.Engine#resetSink reset} the sink
   * since, and the writer then does the best that it can.
   *
   * @param finding a sentence that says what was found
   */
  default void disagree(String finding) {
    throw new ApusException(finding);
  }

  /** A place in a source, as a {@link dev.apus.BadRecord} gives it. */
  record Position(String partition, long offset) {
    @Override
    public String toString() {
      return partition + ":" + offset;
    }
  }
}
