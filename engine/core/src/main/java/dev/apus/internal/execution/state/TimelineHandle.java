package dev.apus.internal.execution.state;

import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.model.state.Timeline;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** See {@link Timeline}. */
public final class TimelineHandle<V> extends StateHandle<V> implements Timeline<V> {
  private static final SortedTimes EMPTY = new SortedTimes(0);

  TimelineHandle(StateAccess access, StateSlot slot) {
    super(access, slot);
  }

  @Override
  public @Nullable V get(long time) {
    Object stored =
        access.get(slot) instanceof TimelineContent content ? content.valueOf(time) : null;
    return stored == null ? null : loaded(stored);
  }

  @Override
  public long firstFrom(long time) {
    SortedTimes entries = entries();
    int index = entries.ceiling(time);
    return index < entries.size() ? entries.get(index) : NONE;
  }

  @Override
  public long lastBefore(long time) {
    SortedTimes entries = entries();
    int index = entries.ceiling(time);
    return index > 0 ? entries.get(index - 1) : Long.MIN_VALUE;
  }

  @Override
  public void put(long time, V value) {
    NoInline.run(() -> write(time, stored(value)));
  }

  @Override
  public void remove(long time) {
    NoInline.run(() -> write(time, null));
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
