package dev.apus.internal.execution.step;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Varints;
import dev.apus.internal.sharding.KeyWords;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@linkplain KeyWords key words} back into keys, as cheaply as a call for each record needs.
 */
final class KeyDecoder {
  private final Codec<Object> codec;
  private final boolean isLong;
  private final boolean isInt;
  private final boolean isImmutable;

  // The calls of one key mostly follow each other.
  private long lastWord = KeyWords.NULL;
  private byte @Nullable [] lastLongKey;
  private @Nullable Object last;

  KeyDecoder(Codec<Object> codec) {
    this.codec = codec;
    isLong = codec.equals(Codec.LONG);
    isInt = codec.equals(Codec.INT);
    isImmutable = codec.isImmutable();
  }

  Object keyOf(long word, byte @Nullable [] longKey) {
    if (isLong && longKey == null) {
      return numberOf(word);
    }
    if (isInt) {
      return (int) numberOf(word);
    }
    return decode(word, longKey);
  }

  @SuppressWarnings("ReferenceEquality") // A cell keeps its array, and a miss only costs time.
  private Object decode(long word, byte @Nullable [] longKey) {
    if (last == null || word != lastWord || longKey != lastLongKey || !isImmutable) {
      last = codec.fromBytes(KeyWords.bytes(word, longKey));
      lastWord = word;
      lastLongKey = longKey;
    }
    return last;
  }

  /** Undoes {@code KeyColumn.wordOfNumber}. */
  private static long numberOf(long word) {
    long unsigned = Varints.value(Long.reverseBytes(word & ~0xFFL));
    return unsigned >>> 1 ^ -(unsigned & 1);
  }
}
