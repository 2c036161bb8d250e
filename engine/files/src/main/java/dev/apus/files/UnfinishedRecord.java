package dev.apus.files;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A record of a followed file that has begun, and whose end is waited for.
 *
 * @param hidesLines whether a quote in it is open across a line end
 * @param modified when its file last changed, in nanoseconds
 */
record UnfinishedRecord(long line, boolean hidesLines, long modified) {
  /** A writer with a buffer leaves half a line at the end of its file most of the time. */
  private static final Duration WRITER_PATIENCE = Duration.ofMinutes(1);

  /** What to tell the job's operator, unless the wait is an ordinary one. */
  Optional<String> obstacle(long epochMillis) {
    if (hidesLines) {
      return Optional.of(
          "The row at line %s opens a quote that is not closed, so all that follows waits. Close or remove that quote in the file."
              .formatted(line));
    }
    return epochMillis - TimeUnit.NANOSECONDS.toMillis(modified) < WRITER_PATIENCE.toMillis()
        ? Optional.empty()
        : Optional.of("Line %s has no line end. If it is complete, add one.".formatted(line));
  }
}
