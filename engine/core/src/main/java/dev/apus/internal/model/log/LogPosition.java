package dev.apus.internal.model.log;

import dev.apus.codec.Codec;

/**
 * A place in a log.
 *
 * @param sequence that of an entry at or before the next record
 * @param index that of the next record
 */
public record LogPosition(long identity, long sequence, long index) {

  public static final Codec<LogPosition> CODEC = Codec.ofRecord(LogPosition.class);
}
