package dev.apus.internal.contracts.util;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Short, stable names for bytes. */
public final class Digests {
  private static final int BYTES = 16;

  private Digests() {}

  /** The first half of the SHA-256, in hex. */
  public static String of(byte[] bytes) {
    return HexFormat.of().formatHex(sha256(bytes, bytes.length), 0, BYTES);
  }

  public static byte[] sha256(byte[] bytes, int length) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(bytes, 0, length);
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
