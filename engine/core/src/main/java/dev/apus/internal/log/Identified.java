package dev.apus.internal.log;

import dev.apus.codec.Codec;
import dev.apus.internal.state.Erased;
import java.util.Map;

/** A record with its message id, as a subscription holds it. */
public record Identified<T>(String id, T value) {
  public static <T> Codec<Identified<T>> codec(Codec<T> values) {
    return Erased.cast(Codec.ofRecord(Identified.class, Map.of("value", values)));
  }
}
