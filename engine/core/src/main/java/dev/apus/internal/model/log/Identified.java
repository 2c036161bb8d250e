package dev.apus.internal.model.log;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;

/** A record with its message id, as a subscription holds it. */
public record Identified<T>(String id, T value) {
  public static <T> Codec<Identified<T>> codec(Codec<T> values) {
    return Unchecked.cast(Codec.ofRecord(Identified.class, Map.of("value", values)));
  }
}
