package dev.apus.internal.source;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.schema.Digester;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.sharding.Keys;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a read that is made again gives what it gave before. It covers the offsets, and the
 * records' words if they are flat, their bytes if those never vary, or else nothing of them.
 */
final class ReadChecksum {
  /**
   * The top half of a checksum that covers only offsets. It tells such a checksum from one of
   * bytes, which a ledger may hold for the same source.
   */
  private static final int OFFSETS_ONLY = 0xA9050000;

  private static final int LOW_HALF = 0xFFFF;

  private final Codec<Object> codec;
  private final @Nullable FlatLayout layout;
  private final long[] words;
  private final Encoder bytes = new Encoder();
  private boolean encodes;
  private long digest;
  private long offsets;
  private long unencodedBytes;

  ReadChecksum(Codec<Object> codec) {
    this.codec = codec;
    layout = FlatLayout.of(codec);
    words = new long[layout == null ? 0 : layout.words];
  }

  /** What is read again is always encoded, since Apus 0.1 recorded only checksums of bytes. */
  void begin(boolean isAgain) {
    encodes = isAgain || layout == null;
    digest = 0;
    offsets = 0;
    unencodedBytes = 0;
    bytes.reset();
  }

  /** About how large the read is. */
  long size() {
    return bytes.size() + unencodedBytes;
  }

  /** Throws a {@link CodecException} for a record that cannot be encoded, which leaves no trace. */
  void add(Object record, long offset) {
    boolean isPacked = layout != null && layout.pack(record, words, 0);
    if (encodes || !isPacked) {
      encode(record);
    }
    if (isPacked) {
      digest = Digester.mix(digest, Digester.sumOf(words, 0, words.length, 0));
      unencodedBytes += (long) Long.BYTES * words.length;
    }
    offsets = 31 * offsets + offset;
  }

  void addRejected(String text, long offset) {
    bytes.writeString(text);
    digest = Digester.mix(digest, text.hashCode());
    offsets = 31 * offsets + offset;
  }

  int value() {
    return layout != null ? ofWords() : codec.isDeterministic() ? ofBytes() : ofOffsets();
  }

  /** Whether this agrees with a recorded checksum, as far as that can be told. */
  boolean matches(int recorded) {
    boolean isOfOffsets = (recorded & ~LOW_HALF) == OFFSETS_ONLY;
    return recorded == value()
        || recorded == ofBytes()
        || (isOfOffsets ? recorded == ofOffsets() : !codec.isDeterministic());
  }

  private void encode(Object record) {
    int before = bytes.size();
    try {
      codec.encode(record, bytes);
    } catch (CodecException e) {
      bytes.truncate(before);
      throw e;
    }
  }

  private int ofWords() {
    return (int) Keys.hash(Digester.mix(digest, offsets));
  }

  private int ofOffsets() {
    return OFFSETS_ONLY | (int) (Keys.hash(offsets) & LOW_HALF);
  }

  private int ofBytes() {
    CRC32C crc = new CRC32C();
    crc.update(bytes.array(), 0, bytes.size());
    return (int) crc.getValue() ^ Long.hashCode(offsets);
  }
}
