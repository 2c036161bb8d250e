package dev.apus.codec;

import org.jspecify.annotations.Nullable;

/** The check with which codecs refuse null. */
final class Nulls {
  private Nulls() {}

  static <T> T refuse(@Nullable T value, String what) {
    if (value == null) {
      throw new CodecException(what + " is null, which cannot be stored");
    }
    return value;
  }
}
