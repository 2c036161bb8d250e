package dev.apus.internal.contracts.schema;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;

/**
 * The bound on one record or state entry that is stored or sent. Each is held whole in a commit,
 * which the heap must take several times over, and PostgreSQL in one field.
 */
public final class ValueLimit {
  public static final int MAX_BYTES = 64 << 20;

  private ValueLimit() {}

  public static void check(int encodedBytes) {
    if (encodedBytes > MAX_BYTES) {
      throw refusal(encodedBytes);
    }
  }

  /** Encodes a record that a sink keeps in the journal. Trying a refused one again cannot help. */
  public static <T> void encodeFor(String sink, Codec<T> codec, T record, Encoder out) {
    int start = out.size();
    try {
      codec.encode(record, out);
      check(out.size() - start);
    } catch (CodecException e) {
      throw new ApusException(
          "Sink '" + sink + "' was given a record that it cannot store: " + e.getMessage(), e);
    }
  }

  private static CodecException refusal(int encodedBytes) {
    return new CodecException(
        "It has %d bytes, and the limit is %d MiB. Split it into several records, or into the entries of a list or map state."
            .formatted(encodedBytes, MAX_BYTES >> 20));
  }
}
