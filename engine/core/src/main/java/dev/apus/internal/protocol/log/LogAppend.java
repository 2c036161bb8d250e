package dev.apus.internal.protocol.log;

import org.jspecify.annotations.Nullable;

/**
 * Records on their way into a log.
 *
 * @param records each with its length before it
 * @param producer with {@code number}, what makes it safe to append them again
 * @param isGapless whether the number must be its producer's next
 */
public record LogAppend(
    String partition,
    int count,
    byte[] records,
    @Nullable String producer,
    long number,
    boolean isGapless) {
  LogAppend numbered(String by, long next) {
    return new LogAppend(partition, count, records, by, next, /* isGapless= */ false);
  }
}
