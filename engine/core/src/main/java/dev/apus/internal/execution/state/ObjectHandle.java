package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.model.state.ValueHandle;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value that has no flat layout, or has a time to live, and so hangs off its key's row. */
public final class ObjectHandle<T> extends StateHandle<T> implements ValueHandle<T> {
  ObjectHandle(StateAccess access, StateSlot slot) {
    super(access, slot);
  }

  @Override
  public Optional<T> get() {
    return Optional.ofNullable(orNull());
  }

  @Override
  public T orElse(T absent) {
    T value = orNull();
    return value == null ? absent : value;
  }

  @Override
  public boolean isPresent() {
    Object stored = access.get(slot);
    return stored != null && isLive(stored);
  }

  @Override
  public T value() {
    return requireNonNull(orNull());
  }

  @Override
  public void set(T value) {
    access.replaceValue(slot, stored(value, expires() ? access.get(slot) : null));
  }

  @Override
  public @Nullable T orNull() {
    Object stored = access.get(slot);
    if (stored == null || !isLive(stored)) {
      return null;
    }
    if (isRefreshedByReads()) {
      access.replace(slot, refreshed(stored));
    }
    return loaded(stored);
  }

  @Override
  Collection<Object> removeExpired() {
    Object stored = access.get(slot);
    if (stored != null && isLive(stored)) {
      return List.of(stored);
    }
    clear();
    return List.of();
  }
}
