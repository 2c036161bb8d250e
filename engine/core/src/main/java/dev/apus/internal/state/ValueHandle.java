package dev.apus.internal.state;

import dev.apus.internal.schema.Templates;
import dev.apus.state.ValueState;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** See {@link ValueState}. Reducing and aggregating states are built on it. */
interface ValueHandle<T> extends ValueState<T> {
  static <T> ValueHandle<T> of(StateAccess access, Slot slot) {
    return slot.layout == null
        ? new ObjectHandle<>(access, slot)
        : Erased.cast(
            Templates.specialise(
                MethodHandles.lookup(), FlatHandle.class, slot.layout, Object.class, access, slot));
  }

  @Nullable T orNull();

  NullPointerException refusedNull();
}
