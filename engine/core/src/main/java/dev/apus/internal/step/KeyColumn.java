package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.plan.Edge;
import dev.apus.sharding.Keys;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys of what one unit of work emitted to a keyed edge, as {@link Keys words}. */
final class KeyColumn {
  /** A number whose encoding has more bits than this takes more than seven bytes. */
  private static final int BITS_IN_A_WORD = 49;

  long[] words = {};

  /** Null unless one of the keys is long. */
  byte @Nullable [][] longKeys;

  private final Edge edge;
  private final Function<Object, ?> keyOf;
  private final Codec<Object> codec;
  private final boolean numeric;
  private final Encoder scratch = new Encoder();

  KeyColumn(Edge edge) {
    this.edge = edge;
    keyOf = requireNonNull(edge.routing().key());
    codec = requireNonNull(edge.routing().keys());
    numeric = codec.equals(Codec.LONG) || codec.equals(Codec.INT);
  }

  void fill(Records records, Causes causes) {
    words = words.length < records.size ? new long[records.size] : words;
    longKeys = null;
    int i = 0;
    try {
      for (; i < records.size; i++) {
        Object key = keyOf.apply(records.values[i]);
        words[i] =
            key == null
                ? Keys.NULL
                : numeric ? wordOf(((Number) key).longValue(), i) : encode(key, i);
      }
    } catch (RuntimeException e) {
      throw new ApusException(
          "The key for step '%s' could not be taken from %s: %s. Correct the key's function, or filter such records out."
              .formatted(edge.to().name(), causes.describe(records.causes[i]), e),
          e);
    }
  }

  /** What {@link Encoder#writeLong} writes, without going through memory. */
  private long wordOf(long number, int index) {
    long rest = number << 1 ^ number >> 63;
    if (rest >>> BITS_IN_A_WORD != 0) {
      return encode(number, index);
    }
    long word = 1;
    int shift = Long.SIZE - Byte.SIZE;
    for (; rest >= 0x80; rest >>>= 7, shift -= Byte.SIZE) {
      word += (((rest & 0x7F) | 0x80) << shift) + 1;
    }
    return word | rest << shift;
  }

  private long encode(Object key, int index) {
    scratch.reset();
    try {
      codec.encode(key, scratch);
    } catch (CodecException unencodable) {
      return Keys.NULL;
    }
    long word = Keys.word(scratch.array(), scratch.size());
    if (Keys.isLong(word)) {
      if (scratch.size() > Keys.MAX_BYTES) {
        return Keys.NULL;
      }
      longKeys = longKeys == null ? new byte[words.length][] : longKeys;
      longKeys[index] = scratch.toByteArray();
    }
    return word;
  }
}
