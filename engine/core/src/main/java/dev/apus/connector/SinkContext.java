package dev.apus.connector;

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
}
