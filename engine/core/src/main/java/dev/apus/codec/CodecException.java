package dev.apus.codec;

import org.jspecify.annotations.Nullable;

/**
 * A value that cannot be encoded, bytes that cannot be decoded, a type that has no codec, or two
 * schemas that do not fit.
 */
public final class CodecException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public CodecException(String message) {
    super(message);
  }

  public CodecException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
