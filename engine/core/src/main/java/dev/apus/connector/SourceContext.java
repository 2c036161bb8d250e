package dev.apus.connector;

import java.util.Map;

/** What the engine knows of one subtask of a {@link Source}. It is for that subtask's thread. */
public interface SourceContext<P> {
  /**
   * Divides a partition's name, if it is in it. What is before the first is shown to people, and
   * partitions that agree after the last are read by one subtask.
   */
  String TAG = "/#";

  String job();

  String step();

  /** Whether this subtask reads a partition. It ignores the others that are listed. */
  boolean owns(String partition);

  /** Where this subtask's partitions stand now, if they have been read or given a start. */
  Map<String, P> positions();

  /** Whether the pipeline reads rejected input, or drops it on purpose. Otherwise the job fails. */
  boolean areRejectsRead();

  /** A partition's name as it is shown in errors and bad records. */
  static String labelOf(String partition) {
    int tag = partition.indexOf(TAG);
    return tag < 0 ? partition : partition.substring(0, tag);
  }
}
