package dev.apus.codec;

/** The wording of the codecs' errors. */
final class CodecErrors {
  private CodecErrors() {}

  static String reasonOf(RuntimeException cause) {
    return cause instanceof CodecException ? String.valueOf(cause.getMessage()) : cause.toString();
  }

  /** Returns what to throw when a handle has failed, perhaps in the record's own code. */
  static CodecException failure(String action, Class<?> type, Throwable cause) {
    if (cause instanceof Error error) {
      throw error;
    }
    return cause instanceof CodecException described
        ? described
        : new CodecException("Cannot " + action + " " + type.getSimpleName() + ": " + cause, cause);
  }

  static CodecException inaccessible(Class<?> type, Exception cause) {
    return new CodecException(
        "Cannot reach %s. Add \"opens %s;\" to its module-info.java."
            .formatted(type.getName(), type.getPackageName()),
        cause);
  }
}
