package dev.apus.internal.execution.column;

import dev.apus.internal.execution.failure.RetryableFailure;
import dev.apus.time.Watermarks;

/** The event times of what a source has read. */
public final class TimeColumn {
  long[] times = {};

  private final String source;
  private final RecordMetadata causes;
  private final Loops loops;

  public TimeColumn(String source, Watermarks<Object> strategy, RecordMetadata causes) {
    this.source = source;
    this.causes = causes;
    loops = new Loops(TimeLoop.class, strategy, this, strategy);
  }

  /** What it returns is good until the next call. */
  public long[] of(RecordColumns records) {
    times = times.length < records.size ? new long[records.size] : times;
    loops.run(records, 0, records.size);
    return times;
  }

  RuntimeException failure(int cause, RuntimeException thrown) {
    return RetryableFailure.outageOrFailure(
        "Source '%s' could not take the time of %s".formatted(source, causes.describe(cause)),
        thrown,
        "Correct the function that the watermarks are given.");
  }
}
