package dev.apus.connector;

import java.util.Map;

/** What the engine knows of one subtask of a {@link Source}. It is for that subtask's thread. */
public interface SourceContext<P> {
  /**
   * Divides a partition's name, if it is in it. What is before the first is shown to people, and
   * partitions that agree after the last are read by one subtask.
   */
  String TAG = "/#";

  /** The {@link #edition} of a new job. One that Apus 0.1 began has 1. */
  int EDITION = 2;

  String job();

  String step();

  /** Whether this subtask reads a partition. It ignores the others that are listed. */
  boolean owns(String partition);

  /** Where this subtask's partitions stand now, if they have been read or given a start. */
  Map<String, P> positions();

  /** Where those stood that are no longer listed. Each goes on from there if it is listed again. */
  default Map<String, P> positionsOfGone() {
    return Map.of();
  }

  /**
   * The edition of the default rules that the job began with. A job must get the same records each
   * time that it reads, so a source whose defaults change keeps the old ones for an old job.
   */
  default int edition() {
    return EDITION;
  }

  /** Whether the pipeline reads rejected input, or drops it on purpose. Otherwise the job fails. */
  boolean areRejectsRead();

  /** A partition's name as it is shown in errors and bad records. */
  static String labelOf(String partition) {
    int tag = partition.indexOf(TAG);
    return tag < 0 ? partition : partition.substring(0, tag);
  }
}
