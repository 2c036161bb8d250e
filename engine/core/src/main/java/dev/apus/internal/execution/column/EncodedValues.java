package dev.apus.internal.execution.column;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.internal.sharding.Values;

/**
 * A batch's records as their codec's bytes, which give the garbage collector nothing to trace.
 *
 * @param bounds where each row begins, and then where the last one ends
 */
public record EncodedValues(Codec<Object> codec, byte[] bytes, int[] bounds) implements Values {

  @Override
  public int size() {
    return bounds.length - 1;
  }

  @Override
  public Object get(int row) {
    return codec.decode(new Decoder(bytes, bounds[row], bounds[row + 1] - bounds[row]));
  }
}
