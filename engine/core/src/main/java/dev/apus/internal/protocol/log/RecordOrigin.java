package dev.apus.internal.protocol.log;

import dev.apus.codec.Schema;
import dev.apus.internal.model.log.LogSpec;
import java.util.Arrays;
import java.util.Optional;

/**
 * What a log keeps of the build that sent some records.
 *
 * @param schema that of the records
 * @param aheadOf the digest of the build that was in charge, if they came from one that was to
 *     follow it. That build must not read them if it would drop fields
 */
public record RecordOrigin(byte[] schema, Optional<String> aheadOf) {
  static RecordOrigin of(LogSpec spec) {
    return new RecordOrigin(Schema.CODEC.toBytes(spec.codec().schema()), Optional.empty());
  }

  boolean isSameAs(RecordOrigin other) {
    return Arrays.equals(schema, other.schema) && aheadOf.equals(other.aheadOf);
  }
}
