package dev.apus.internal.contracts.codec;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;

/** For the runtime, which passes values on as objects. See {@link Unchecked}. */
public final class Codecs {
  private Codecs() {}

  public static Codec<Object> erased(Codec<?> codec) {
    return Unchecked.cast(codec);
  }
}
