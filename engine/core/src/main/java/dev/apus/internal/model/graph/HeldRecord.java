package dev.apus.internal.model.graph;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;

/** A record that waits for a table to load, with all that travels beside it. */
public record HeldRecord(
    Object record, long time, boolean isLate, SourcePosition position, String id) {
  static Codec<HeldRecord> codec(Codec<?> records) {
    return Unchecked.cast(Codec.ofRecord(HeldRecord.class, Map.of("record", records)));
  }
}
