package dev.apus.internal.state;

import dev.apus.codec.Codec;

/**
 * The one place where types are given up. The public API has checked that a stream's values fit its
 * codec and its handlers, so the runtime moves them as objects.
 */
public final class Erased {
  private Erased() {}

  public static Codec<Object> codec(Codec<?> codec) {
    return cast(codec);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> T cast(Object value) {
    return (T) value;
  }
}
