package dev.apus.internal.execution.store;

import dev.apus.ApusException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Damage to the spill store, which is only a cache of the ledger. */
final class SpillDamage {
  private SpillDamage() {}

  static ApusException of(String problem, @Nullable Throwable cause) {
    return new ApusException(
        "State that was spilled to disk is damaged (%s). Nothing is lost: check the disk, and start the job again."
            .formatted(problem),
        cause);
  }

  /** The key that follows the prefix of a row. */
  static byte[] keyOf(byte[] row, int prefixBytes) {
    if (row.length < prefixBytes) {
      throw of("a row is cut short", null);
    }
    return Arrays.copyOfRange(row, prefixBytes, row.length);
  }
}
