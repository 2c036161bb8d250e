package dev.apus.internal.execution.column;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.internal.contracts.layout.FlatPart;
import dev.apus.internal.sharding.Values;

/**
 * A batch's records as their codec's bytes, which give the garbage collector nothing to trace.
 *
 * @param bounds where each row begins, and then where the last one ends
 */
@SuppressWarnings("ArrayRecordComponent")
public record EncodedValues(Codec<Object> codec, byte[] bytes, int[] bounds) implements Values {
  /**
   * Whether a codec's values are text, flat, or records and optionals of these. Any other codec may
   * cost far more than the objects that it would save.
   */
  public static boolean suits(Codec<?> codec) {
    return FlatPart.of(codec, Object.class) != null;
  }

  /** How many texts a value has, if it is made of nothing but those and flat parts, or else 0. */
  public static int textsIn(Codec<?> codec) {
    FlatPart part = FlatPart.of(codec, Object.class);
    return part == null ? 0 : part.texts();
  }

  @Override
  public int size() {
    return bounds.length - 1;
  }

  @Override
  public Object get(int row) {
    return codec.decode(new Decoder(bytes, bounds[row], bounds[row + 1] - bounds[row]));
  }
}
