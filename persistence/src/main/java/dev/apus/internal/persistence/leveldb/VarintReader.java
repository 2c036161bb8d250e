package dev.apus.internal.persistence.leveldb;

import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Reads LevelDB's numbers and strings from a piece of a file. It only ever moves forward. */
final class VarintReader {
  private final Path file;
  private final String piece;
  private final ByteBuffer in;

  /** The name of the piece is for messages. */
  VarintReader(Path file, String piece, ByteBuffer in) {
    this.file = file;
    this.piece = piece;
    this.in = in;
  }

  boolean hasMore() {
    return in.hasRemaining();
  }

  /** A varint of up to 63 bits, so never negative. */
  long number() throws CorruptionException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE - 1 && in.hasRemaining(); shift += 7) {
      byte next = in.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw malformed();
  }

  /** The next bytes, not copied. */
  ByteBuffer take(long length) throws CorruptionException {
    if (length > in.remaining()) {
      throw malformed();
    }
    ByteBuffer taken = in.slice(in.position(), (int) length);
    in.position(in.position() + (int) length);
    return taken;
  }

  ByteBuffer string() throws CorruptionException {
    return take(number());
  }

  CorruptionException malformed() {
    return new CorruptionException(file, "has a malformed " + piece);
  }
}
