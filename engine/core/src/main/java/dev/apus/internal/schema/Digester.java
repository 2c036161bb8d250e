package dev.apus.internal.schema;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Makes a word of each value of one codec, to tell whether a replay gives the same values. It is
 * for one thread.
 */
public final class Digester {
  static final long ODD = 0x9E3779B97F4A7C15L;

  private final Codec<Object> codec;

  /** A codec of the user's may change its bytes, as with a new Avro schema, and keep its name. */
  private final boolean hasStableBytes;

  private final @Nullable FlatLayout layout;
  private final @Nullable ValueHasher hasher;
  private final long[] words;
  private final Encoder bytes = new Encoder();
  private final CRC32C checksum = new CRC32C();
  private boolean hasMetUnstorable;

  /**
   * Makes one for a codec.
   *
   * @param meetsBytes whether some values will be given encoded, so that all must count by bytes
   */
  public Digester(Codec<Object> codec, boolean meetsBytes) {
    this.codec = codec;
    hasStableBytes = codec.isDeterministic() && !Shape.hasOpaquePart(Shape.of(codec));
    layout = FlatLayout.of(codec);
    hasher = layout != null || meetsBytes ? null : ValueHasher.of(codec);
    words = new long[layout == null ? 0 : layout.words];
  }

  /** Takes one more word into a digest. A double is all in its top bits, which a product loses. */
  public static long mix(long digest, long word) {
    return digest * ODD + (word ^ word >>> 32) + 1;
  }

  /** What a word in some place adds to a sum. */
  public static long term(long word, int place) {
    return salted(word, ODD * (place + 1));
  }

  /** The terms of some words, none of which has to wait for the product of the one before it. */
  public static long sumOf(long[] words, int from, int to, int firstPlace) {
    long sum = 0;
    long salt = ODD * firstPlace;
    for (int i = from; i < to; i++) {
      salt += ODD;
      sum += salted(words[i], salt);
    }
    return sum;
  }

  /**
   * What a value in some row adds to a sum. Nothing of it counts if its bytes may vary, or if it
   * cannot be stored, which {@link #takeHasMetUnstorable} then tells.
   */
  public long termsOf(Object value, int row) {
    if (layout != null && layout.pack(value, words, 0)) {
      return sumOf(words, 0, words.length, row * words.length);
    }
    if (hasher != null) {
      hasher.reset();
      // Only its encoding can tell whether a very large value is within the limit.
      if (hasher.add(value) && hasher.textLength() < ValueLimit.MAX_BYTES / 4) {
        return term(hasher.hash(), row);
      }
    }
    return hasStableBytes && encode(value)
        ? termOfBytes(bytes.array(), 0, bytes.size(), row)
        : term(0, row);
  }

  /** The same, for a value that is not flat and is encoded already. */
  public long termOfBytes(byte[] encoded, int from, int length, int row) {
    checksum.reset();
    checksum.update(encoded, from, length);
    return term(checksum.getValue(), row);
  }

  /** Since this was last asked. */
  public boolean takeHasMetUnstorable() {
    boolean hasMet = hasMetUnstorable;
    hasMetUnstorable = false;
    return hasMet;
  }

  private static long salted(long word, long salt) {
    long product = ((word ^ word >>> 32) + salt) * ODD;
    return product ^ product >>> 29;
  }

  private boolean encode(Object value) {
    bytes.reset();
    try {
      codec.encode(value, bytes);
      ValueLimit.check(bytes.size());
      return true;
    } catch (RuntimeException unstorable) {
      hasMetUnstorable = true;
      return false;
    }
  }
}
