package dev.apus.internal.execution.commit;

import dev.apus.internal.sharding.KeyWords;
import java.util.OptionalLong;

/**
 * What a unit did, for telling whether its replay does the same. A ledger holds it as one word.
 *
 * <p>Values and writes are left out if one of them cannot be stored, since that will fail the job,
 * and corrected code must be able to give another. Apus 0.1 always left them out.
 *
 * @param batches the digest of its batches' lanes, sizes, keys and times
 * @param values that of the values in them
 * @param writes that of what it wrote to state
 * @param schemas changes when a state is added, dropped or given another type
 */
public record WorkDigest(long batches, OptionalLong values, OptionalLong writes, int schemas) {
  private static final int PART_BITS = 28;
  private static final long PART = (1L << PART_BITS) - 1;
  private static final long LEFT_OUT = 0;

  public long toWord() {
    return batches ^ parts();
  }

  /** Writes can only be compared if the states are of the types that they were. */
  public boolean agreesWith(long recorded) {
    long recordedParts = recorded ^ batches;
    long differences = recordedParts ^ parts();
    boolean hasOtherSchemas = (differences >>> (2 * PART_BITS)) != 0;
    return recordedParts == LEFT_OUT || (hasOtherSchemas ? differences & PART : differences) == 0;
  }

  private long parts() {
    if (values.isEmpty() || writes.isEmpty()) {
      return LEFT_OUT;
    }
    long ofWrites = KeyWords.hash(writes.getAsLong()) & PART;
    long ofValues = KeyWords.hash(values.getAsLong()) & PART;
    return ((long) schemas << (2 * PART_BITS)) | (ofWrites << PART_BITS) | ofValues | 1;
  }
}
