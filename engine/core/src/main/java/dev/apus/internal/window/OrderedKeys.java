package dev.apus.internal.window;

import dev.apus.codec.Codec;
import java.nio.ByteBuffer;

/** Keys for map state whose bytes are in the order of their numbers. */
final class OrderedKeys {
  /** A record's time, and what tells it from others of that time. */
  record Stamp(long time, long ordinal) {
    static Stamp firstAt(long time) {
      return new Stamp(time, Long.MIN_VALUE);
    }
  }

  static final Codec<Long> TIME =
      Codec.BYTES.asImmutable(bytes -> numberAt(bytes, 0), OrderedKeys::bytesOf);

  static final Codec<Stamp> STAMP =
      Codec.BYTES.asImmutable(
          bytes -> new Stamp(numberAt(bytes, 0), numberAt(bytes, 1)),
          stamp -> bytesOf(stamp.time, stamp.ordinal));

  private OrderedKeys() {}

  private static byte[] bytesOf(long... numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Long.BYTES);
    for (long number : numbers) {
      bytes.putLong(number ^ Long.MIN_VALUE);
    }
    return bytes.array();
  }

  private static long numberAt(byte[] bytes, int index) {
    return ByteBuffer.wrap(bytes).getLong(index * Long.BYTES) ^ Long.MIN_VALUE;
  }
}
