package dev.apus.internal.state;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.state.KeyedSpec;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keyed state for windows: a map from times, which unlike map state encodes nothing to look one up.
 */
public final class Timeline<V> extends StateHandle<V> {
  /** What a search gives when there is no such time. */
  public static final long NONE = Long.MAX_VALUE;

  private record Spec<V>(Declaration declaration)
      implements KeyedSpec<Timeline<V>, Void>, Specs.Queryable<Timeline<V>, Void> {
    @Override
    public String name() {
      return declaration.name();
    }

    @Override
    public Timeline<V> bind(StateAccess access, Slot slot) {
      return new Timeline<>(access, slot);
    }

    @Override
    public Optional<Void> read(Timeline<V> handle) {
      return Optional.empty();
    }
  }

  private static final SortedTimes EMPTY = new SortedTimes(0);

  private Timeline(StateAccess access, Slot slot) {
    super(access, slot);
  }

  public static <V> KeyedSpec<Timeline<V>, Void> of(String name, Codec<V> values) {
    return new Spec<>(Declaration.of(name, StateKind.TIMELINE, values));
  }

  public @Nullable V get(long time) {
    Object stored =
        access.get(slot) instanceof TimelineContent content ? content.valueOf(time) : null;
    return stored == null ? null : loaded(stored);
  }

  /** The value at a time that is known to have one. */
  public V at(long time) {
    return requireNonNull(get(time));
  }

  public long firstFrom(long time) {
    SortedTimes entries = entries();
    int index = entries.ceiling(time);
    return index < entries.size() ? entries.get(index) : NONE;
  }

  /** Or {@code Long.MIN_VALUE}. */
  public long lastBefore(long time) {
    SortedTimes entries = entries();
    int index = entries.ceiling(time);
    return index > 0 ? entries.get(index - 1) : Long.MIN_VALUE;
  }

  public void put(long time, V value) {
    Boundary.run(() -> write(time, stored(value)));
  }

  public void remove(long time) {
    Boundary.run(() -> write(time, null));
  }

  /** Nothing here has a time to live. */
  @Override
  Collection<Object> removeExpired() {
    return List.of();
  }

  private SortedTimes entries() {
    return access.get(slot) instanceof TimelineContent content ? content : EMPTY;
  }

  private void write(long time, @Nullable Object stored) {
    access.noteWrite(slot, time);
    TimelineContent content = (TimelineContent) access.amend(slot);
    Object before = content.set(time, stored);
    access.onRollBack(() -> content.set(time, before));
  }
}
