package dev.apus.internal.model.state;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.state.KeyedSpec;
import org.jspecify.annotations.Nullable;

/**
 * Keyed state for windows: a map from times, which unlike map state encodes nothing to look one up.
 */
public interface Timeline<V> {
  /** What a search gives when there is no such time. */
  long NONE = Long.MAX_VALUE;

  /** How a timeline is registered. */
  record TimelineSpec<V>(StateDescriptor descriptor)
      implements KeyedSpec<Timeline<V>, Void>, StateDescriptor.Spec {
    @Override
    public String name() {
      return descriptor.name();
    }
  }

  static <V> TimelineSpec<V> of(String name, Codec<V> values) {
    return new TimelineSpec<>(StateDescriptor.of(name, StateKind.TIMELINE, values));
  }

  @Nullable V get(long time);

  /** The value at a time that is known to have one. */
  default V at(long time) {
    return requireNonNull(get(time));
  }

  long firstFrom(long time);

  /** Or {@code Long.MIN_VALUE}. */
  long lastBefore(long time);

  void put(long time, V value);

  void remove(long time);
}
