package dev.apus.benchmarks.workload;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Incompressible values: a count of updates, and then noise that follows from it and the key. So
 * every byte that an engine gives back can be checked without keeping a copy.
 */
public final class Blobs {
  public static final int BYTES = 1024;

  private Blobs() {}

  /**
   * Returns the value that follows a key's stored one, or its first for null.
   *
   * @throws IllegalStateException if the stored value was never written for this key
   */
  public static byte[] next(long key, byte @Nullable [] stored) {
    if (stored == null) {
      return of(key, 1);
    }
    if (stored.length != BYTES || !Arrays.equals(stored, of(key, count(stored)))) {
      throw new IllegalStateException("The state of key " + key + " is not what was stored.");
    }
    return of(key, count(stored) + 1);
  }

  public static long count(byte[] blob) {
    return ByteBuffer.wrap(blob).getLong();
  }

  private static byte[] of(long key, long count) {
    ByteBuffer blob = ByteBuffer.allocate(BYTES).putLong(count);
    for (long seed = Digest.checksumOf(key, count); blob.hasRemaining(); seed++) {
      blob.putLong(SplitMix.hash(seed));
    }
    return blob.array();
  }
}
