package dev.apus.internal.step;

import dev.apus.time.Watermarks;

/** The event times of what a source has read. */
public final class TimeColumn {
  long[] times = {};

  private final String source;
  private final Causes causes;
  private final Loops loops;

  public TimeColumn(String source, Watermarks<Object> strategy, Causes causes) {
    this.source = source;
    this.causes = causes;
    loops = new Loops(TimeLoop.class, strategy, this, strategy);
  }

  /** What it returns is good until the next call. */
  public long[] of(Records records) {
    times = times.length < records.size ? new long[records.size] : times;
    loops.run(records, 0, records.size);
    return times;
  }

  RuntimeException failure(int cause, RuntimeException thrown) {
    return Setback.outageOrFailure(
        "Source '%s' could not take the time of %s".formatted(source, causes.describe(cause)),
        thrown,
        "Correct the function that the watermarks are given.");
  }
}
