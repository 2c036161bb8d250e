package dev.apus.internal.execution.commit;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.schema.Damage;
import java.util.Arrays;

/** Ledger payloads, each of which starts with the version of its format. */
public final class Versioned {
  private static final int HEADROOM_BYTES = 512;

  private Versioned() {}

  public static <T> byte[] write(int format, Codec<T> codec, T value, int expectedBytes) {
    Encoder out = new Encoder(expectedBytes + HEADROOM_BYTES);
    out.writeCount(format);
    codec.encode(value, out);
    return out.toByteArray();
  }

  /** Reads a record of the journal. */
  public static <T> T read(int format, Codec<T> codec, byte[] bytes) {
    try {
      int found = new Decoder(bytes).readCount();
      if (found > format) {
        throw new ApusException(
            "The journal has a record of format "
                + found
                + ", which a later Apus wrote. Upgrade Apus to open it.");
      }
      return decode(format, codec, bytes);
    } catch (CodecException e) {
      throw Damage.inJournal("a record", e);
    }
  }

  /** A record of an earlier format, with the bytes of the fields that a later one has added. */
  public static byte[] extended(byte[] stored, int format, byte[] added) {
    byte[] current = Arrays.copyOf(stored, stored.length + added.length);
    System.arraycopy(added, 0, current, stored.length, added.length);
    current[0] = (byte) format;
    return current;
  }

  /** As {@link #read}, for bytes from anywhere. It refuses them with a {@link CodecException}. */
  public static <T> T decode(int format, Codec<T> codec, byte[] bytes) {
    Decoder in = new Decoder(bytes);
    int found = in.readCount();
    if (found != format) {
      throw Damage.at(in, "the format is " + found + ", not " + format);
    }
    T value = codec.decode(in);
    Damage.expectEnd(in);
    return value;
  }
}
