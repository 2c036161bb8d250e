package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import java.nio.ByteBuffer;

/** A buffered record's time, and what tells it from others of that time. */
record Stamp(long time, long ordinal) {
  private static final int BYTES = 2 * Long.BYTES;

  /** Its bytes are in the order of its numbers. */
  static final Codec<Stamp> CODEC = Codec.BYTES.asImmutable(Stamp::of, Stamp::bytes);

  static Stamp firstAt(long time) {
    return new Stamp(time, Long.MIN_VALUE);
  }

  private static Stamp of(byte[] bytes) {
    if (bytes.length != BYTES) {
      throw new CodecException("A record's stamp has " + bytes.length + " bytes, not " + BYTES);
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return new Stamp(in.getLong() ^ Long.MIN_VALUE, in.getLong() ^ Long.MIN_VALUE);
  }

  private byte[] bytes() {
    return ByteBuffer.allocate(BYTES)
        .putLong(time ^ Long.MIN_VALUE)
        .putLong(ordinal ^ Long.MIN_VALUE)
        .array();
  }
}
