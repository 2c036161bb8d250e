package dev.apus.internal.log;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Records on their way into a log.
 *
 * @param records each with its length before it
 * @param producer with {@code number}, what makes it safe to append them again
 */
record Append(
    String partition,
    int count,
    byte[] records,
    @Nullable String producer,
    long number,
    CompletableFuture<Void> done) {
  /** What one takes on the heap while it waits. */
  long weight() {
    return records.length + 128L;
  }
}
