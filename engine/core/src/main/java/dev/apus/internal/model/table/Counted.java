package dev.apus.internal.model.table;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;

/** A value, and how many rows are behind it. */
record Counted<T>(long rows, T value) {
  static <T> Codec<Counted<T>> codec(Codec<T> values) {
    return Unchecked.cast(Codec.ofRecord(Counted.class, Map.of("value", values)));
  }

  /** Rows are taken back in the order in which they were added, so only changed code gets here. */
  static ApusException neverAdded() {
    return new ApusException(
        "A row was taken out of a group that does not have it, so a function of the table no longer gives what it gave"
            + " when the row was added. Restore the function, or run the pipeline as a new job.");
  }
}
