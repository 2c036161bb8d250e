package dev.apus.internal.contracts.layout;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.schema.ValueLimit;
import dev.apus.internal.contracts.shape.Shape;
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
  public final boolean hasStableBytes;

  /** All ones, or 0 if the order of the rows is to leave no trace. */
  private final int placeMask;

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
   * @param isOrdered whether it counts which row a value is in
   */
  public Digester(Codec<Object> codec, boolean meetsBytes, boolean isOrdered) {
    this.codec = codec;
    placeMask = isOrdered ? -1 : 0;
    hasStableBytes = codec.isDeterministic() && !Shape.hasOpaquePart(Codecs.shapeOf(codec));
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
    long product = ((word ^ word >>> 32) + ODD * (place + 1)) * ODD;
    return product ^ product >>> 29;
  }

  /** Folds the words of one value into one, which {@link #term} then spreads. */
  static long fold(long[] words, int from, int count) {
    long folded = 0;
    for (int i = 0; i < count; i++) {
      folded = mix(folded, words[from + i]);
    }
    return folded;
  }

  /** What some rows of a column of words add to a sum. */
  public long termsOfRows(long[] column, int from, int to) {
    return requireNonNull(layout).sumOfRows(column, from, to, placeMask);
  }

  /**
   * What a value in some row adds to a sum. Nothing of it counts if its bytes may vary, or if it
   * cannot be stored, which {@link #takeHasMetUnstorable} then tells.
   */
  public long termsOf(Object value, int row) {
    if (layout != null && layout.pack(value, words, 0)) {
      return term(layout.fold(words, 0), row & placeMask);
    }
    if (hasher != null) {
      hasher.reset();
      // Only its encoding can tell whether a very large value is within the limit.
      if (hasher.add(value) && hasher.textLength() < ValueLimit.MAX_BYTES / 4) {
        return term(hasher.hash(), row & placeMask);
      }
    }
    return hasStableBytes && encode(value)
        ? termOfBytes(bytes.array(), 0, bytes.size(), row)
        : term(0, row & placeMask);
  }

  /** The same, for a value that is not flat and is encoded already. */
  public long termOfBytes(byte[] encoded, int from, int length, int row) {
    checksum.reset();
    checksum.update(encoded, from, length);
    return term(checksum.getValue(), row & placeMask);
  }

  /** Since this was last asked. */
  public boolean takeHasMetUnstorable() {
    boolean hasMet = hasMetUnstorable;
    hasMetUnstorable = false;
    return hasMet;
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
