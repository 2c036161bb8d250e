package dev.apus.internal.log;

import org.jspecify.annotations.Nullable;

/**
 * Records on their way into a log.
 *
 * @param records each with its length before it
 * @param producer with {@code number}, what makes it safe to append them again
 * @param isGapless whether the number must be its producer's next
 */
record Append(
    String partition,
    int count,
    byte[] records,
    @Nullable String producer,
    long number,
    boolean isGapless) {}
