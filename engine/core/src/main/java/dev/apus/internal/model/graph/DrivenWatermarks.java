package dev.apus.internal.model.graph;

/** A source whose watermarks can rise with no record, as a test has them do. */
public interface DrivenWatermarks {
  /**
   * Called whenever a partition with event time has been read to its present end.
   *
   * @param reached its watermark now
   * @return the watermark that it is to have, if that is later
   */
  long watermarkAfter(String partition, long reached);
}
