package dev.apus.internal.contracts.layout;

import dev.apus.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a codec lie in a fixed number of words, so that they can be kept without being
 * objects. Numbers, enums, common times, and records and optionals of these have one. Equal values
 * have equal words, in any process and any release, since ledgers hold digests of them.
 */
public abstract class FlatLayout {
  /** A wider value costs more to copy on each access than to keep as an object. */
  private static final int MAX_WORDS = 32;

  private static final ByPart<FlatLayout> KNOWN = new ByPart<>(FlatLayout::compile);

  public final int words;
  final Templates.Copies copies = new Templates.Copies();

  FlatLayout(int words) {
    this.words = words;
  }

  /** Codecs of one type share their layout, and so the code that is compiled for it. */
  public static @Nullable FlatLayout of(Codec<?> codec) {
    FlatPart part = FlatPart.of(codec, Object.class);
    return part != null && part.texts() == 0 && part.words() <= MAX_WORDS ? KNOWN.get(part) : null;
  }

  /** Returns false if the value cannot be encoded, in which case the words mean nothing. */
  public abstract boolean pack(Object value, long[] into, int at);

  public abstract Object unpack(long[] from, int at);

  /** As {@link #pack}, in a column of such values. */
  public abstract boolean packRow(Object value, long[] column, int row);

  public abstract Object unpackRow(long[] column, int row);

  /** Copies the rows of a column that a range of an order names. */
  public abstract void gather(long[] column, int[] order, int from, int to, long[] into);

  /** Copies each of the first rows of a column to its place in another. */
  public abstract void scatter(long[] column, int[] places, int rows, long[] into);

  /** A value as one word, for a {@link Digester}. */
  public abstract long fold(long[] from, int at);

  /**
   * The sum of some rows' {@linkplain Digester#term terms}, each in the masked place of its row.
   */
  public abstract long sumOfRows(long[] column, int from, int to, int placeMask);

  /**
   * Whether a codec's values are text, flat, or records and optionals of these. Any other codec may
   * cost far more than the objects that it would save.
   */
  public static boolean isFlatOrText(Codec<?> codec) {
    return FlatPart.of(codec, Object.class) != null;
  }

  /** How many texts a value has, if it is made of nothing but those and flat parts, or else 0. */
  public static int textsIn(Codec<?> codec) {
    FlatPart part = FlatPart.of(codec, Object.class);
    return part == null ? 0 : part.texts();
  }

  private static FlatLayout compile(FlatPart part) {
    return (FlatLayout) Templates.withConstant(CompiledLayout.class, part);
  }
}
