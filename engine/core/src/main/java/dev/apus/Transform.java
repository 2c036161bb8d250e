package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.model.graph.StepKind;
import org.jspecify.annotations.Nullable;

/**
 * A computation whose output is stored with its state, in one write per epoch. Its code may do
 * anything, and its timers and visits may emit. A call that was not committed is made again after a
 * crash, so effects outside the engine belong in a sink.
 */
public final class Transform<K> extends Computation<K> {
  Transform(Pipeline pipeline, String name, @Nullable Codec<K> keys) {
    super(pipeline, name, StepKind.TRANSFORM, keys);
  }

  /** Adds a step whose inputs are keyed with this codec, or broadcast. */
  public static <K> Transform<K> keyed(Pipeline pipeline, String name, Codec<K> keys) {
    return new Transform<>(pipeline, name, keys);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <K> Transform<K> keyed(Pipeline pipeline, String name, Class<K> keys) {
    return keyed(pipeline, name, Codec.of(keys));
  }

  /** Adds a step that has no keys, and so no keyed state or timers. */
  public static Transform<Void> unkeyed(Pipeline pipeline, String name) {
    return new Transform<>(pipeline, name, null);
  }
}
