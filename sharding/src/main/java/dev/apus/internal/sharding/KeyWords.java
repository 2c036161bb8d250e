package dev.apus.internal.sharding;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Encoded keys as 64-bit words, so that most keys are routed and looked up without an array.
 *
 * <p>A key of up to seven bytes is its word: the bytes from the top, and their count in the lowest
 * byte. A longer key's word is a hash, and its bytes travel beside it. Key groups are computed from
 * words, so this is part of the stored format.
 */
public final class KeyWords {
  public static final int MAX_BYTES = 4 << 20;

  /** Why a record cannot be given to a keyed step. */
  public static final String UNUSABLE =
      "its key is null, holds a null, or has more than " + MAX_BYTES + " bytes";

  /**
   * Stands for a key that was null or cannot be used, which its receiver treats as a bad record.
   */
  public static final long NULL = 0xFE;

  private static final int LONG_KEY = 0xFF;

  private KeyWords() {}

  public static long word(byte[] bytes, int length) {
    if (length >= Long.BYTES) {
      CRC32C crc = new CRC32C();
      crc.update(bytes, 0, length);
      return crc.getValue() << 32 | (long) length << 8 | LONG_KEY;
    }
    long word = length;
    for (int i = 0; i < length; i++) {
      word |= (bytes[i] & 0xFFL) << (56 - 8 * i);
    }
    return word;
  }

  /** Whether the word is only a hash of its key. */
  public static boolean isLong(long word) {
    return (word & 0xFF) == LONG_KEY;
  }

  public static byte[] bytes(long word, byte @Nullable [] longKey) {
    if (isLong(word)) {
      return requireNonNull(longKey);
    }
    byte[] bytes = new byte[lengthOf(word)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = byteOf(word, i);
    }
    return bytes;
  }

  /** The length of a key that is not long. */
  public static int lengthOf(long word) {
    return (int) word & 0xFF;
  }

  /** One byte of a key that is not long. */
  public static byte byteOf(long word, int index) {
    return (byte) (word >>> (56 - 8 * index));
  }

  /** Orders keys by their bytes, unsigned. */
  public static int compare(
      long word, byte @Nullable [] longKey, long otherWord, byte @Nullable [] otherLongKey) {
    return isLong(word) || isLong(otherWord)
        ? Arrays.compareUnsigned(bytes(word, longKey), bytes(otherWord, otherLongKey))
        : Long.compareUnsigned(word, otherWord);
  }

  /** Spreads every bit of a word over all 64, with the constants of SplitMix64. */
  public static long hash(long word) {
    long mixed = (word ^ word >>> 30) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
    return mixed ^ mixed >>> 31;
  }
}
