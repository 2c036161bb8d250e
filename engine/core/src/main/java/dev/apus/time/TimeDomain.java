package dev.apus.time;

/** The two kinds of time. */
public enum TimeDomain {
  /** When things happened, by the records' own times and the watermark. */
  EVENT_TIME,
  /** The engine's clock. */
  PROCESSING_TIME
}
