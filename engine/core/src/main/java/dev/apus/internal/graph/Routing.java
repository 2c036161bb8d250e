package dev.apus.internal.graph;

import dev.apus.codec.Codec;
import dev.apus.internal.state.Erased;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a stream's records find their subtask in the next step. */
public record Routing(Kind kind, @Nullable Function<Object, ?> key, @Nullable Codec<Object> keys) {
  public static final Routing FORWARD = new Routing(Kind.FORWARD, null, null);
  public static final Routing REBALANCE = new Routing(Kind.REBALANCE, null, null);
  public static final Routing BROADCAST = new Routing(Kind.BROADCAST, null, null);

  /** The four ways. A forward stream is rebalanced if the two steps differ in parallelism. */
  public enum Kind {
    FORWARD,
    REBALANCE,
    KEY,
    BROADCAST
  }

  public static Routing byKey(Function<?, ?> key, Codec<?> keys) {
    return new Routing(Kind.KEY, Erased.cast(key), Erased.codec(keys));
  }
}
