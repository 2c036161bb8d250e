package dev.apus.internal.model.state;

import dev.apus.state.ValueState;
import org.jspecify.annotations.Nullable;

/** See {@link ValueState}. Reducing and aggregating states are built on it. */
public interface ValueHandle<T> extends ValueState<T> {

  @Nullable T orNull();

  /**
   * With {@link #value}, a way to the value in which it meets no other. The JIT compiler can then
   * leave its object out.
   */
  boolean isPresent();

  /** The value, which must be there. */
  T value();

  NullPointerException refusedNull();
}
