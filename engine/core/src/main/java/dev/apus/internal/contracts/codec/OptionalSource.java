package dev.apus.internal.contracts.codec;

import dev.apus.codec.Codec;

/** A codec of optionals that can show the codec of what they hold. */
public interface OptionalSource {
  Codec<?> element();
}
