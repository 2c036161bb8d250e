package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.Context;
import dev.apus.internal.model.graph.StepKind;
import org.jspecify.annotations.Nullable;

/**
 * A computation whose output is never stored, but computed again after a crash. So the same input
 * and state must give the same output: time and chance come from the {@link Context}. It may have
 * state, timers and visits, but only its inputs may cause output.
 */
public final class SwiftMap<K> extends Computation<K> {
  SwiftMap(Pipeline pipeline, String name, @Nullable Codec<K> keys) {
    super(pipeline, name, StepKind.SWIFT_MAP, keys);
  }

  /** Adds a step whose inputs are keyed with this codec, or broadcast. */
  public static <K> SwiftMap<K> keyed(Pipeline pipeline, String name, Codec<K> keys) {
    return new SwiftMap<>(pipeline, name, keys);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <K> SwiftMap<K> keyed(Pipeline pipeline, String name, Class<K> keys) {
    return keyed(pipeline, name, Codec.of(keys));
  }

  /** Adds a step that has no keys, and so no keyed state or timers. */
  public static SwiftMap<Void> unkeyed(Pipeline pipeline, String name) {
    return new SwiftMap<>(pipeline, name, null);
  }

  /**
   * Names the code's behaviour (1). Raise it with any change but to calls that used to throw: a job
   * that is not drained then refuses to start, rather than replay its input through other code.
   */
  public SwiftMap<K> version(int version) {
    step.version(version);
    return this;
  }

  /**
   * Lets an output have several parents. Results stay exactly-once and in order, since batches
   * replay as they were. But what shares a batch depends on timing, so two runs of the same input
   * may merge differently.
   */
  public SwiftMap<K> allowBatchingWithRelaxedGuarantees() {
    step.allowMerging();
    return this;
  }
}
