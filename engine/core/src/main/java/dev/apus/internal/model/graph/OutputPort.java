package dev.apus.internal.model.graph;

import dev.apus.codec.Codec;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A named output of a step.
 *
 * @param triggers what may emit here: a bit for each input by its index, and the two constants
 * @param idSuffix null for ordinals
 */
public record OutputPort(
    String name,
    Codec<Object> codec,
    long triggers,
    @Nullable Function<Object, String> idSuffix,
    boolean timed) {
  public static final int MAX_INPUTS = 62;
  public static final long TIMERS = 1L << MAX_INPUTS;
  public static final long VISITS = TIMERS << 1;
  public static final long INPUTS = TIMERS - 1;

  public static long input(int index) {
    return 1L << index;
  }

  public boolean dependsOn(long trigger) {
    return (triggers & trigger) != 0;
  }
}
