package dev.apus.internal.model.graph;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a stream's records find their subtask in the next step. */
public record Routing(Kind kind, @Nullable Function<Object, ?> key, @Nullable Codec<Object> keys) {
  public static final Routing FORWARD = new Routing(Kind.FORWARD, null, null);
  public static final Routing PINNED = new Routing(Kind.PINNED, null, null);
  public static final Routing REBALANCE = new Routing(Kind.REBALANCE, null, null);
  public static final Routing BROADCAST = new Routing(Kind.BROADCAST, null, null);

  /** The ways. */
  public enum Kind {
    FORWARD,
    /**
     * What a plan makes of a forward stream between steps that differ in parallelism: each sender's
     * records go to one receiver, and its watermarks to all.
     */
    PINNED,
    REBALANCE,
    KEY,
    BROADCAST
  }

  public static Routing byKey(Function<?, ?> key, Codec<?> keys) {
    return new Routing(Kind.KEY, Unchecked.cast(key), Codecs.erased(keys));
  }
}
