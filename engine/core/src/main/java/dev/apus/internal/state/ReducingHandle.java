package dev.apus.internal.state;

import dev.apus.state.ReducingState;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** See {@link ReducingState}. */
record ReducingHandle<T>(ValueHandle<T> fold, BinaryOperator<T> reduce)
    implements ReducingState<T> {
  @Override
  public T add(T input) {
    if (input == null) {
      throw fold.refusedNull();
    }
    T before = fold.orNull();
    T after = before == null ? input : reduce.apply(before, input);
    fold.set(after);
    return after;
  }

  @Override
  public Optional<T> get() {
    return fold.get();
  }

  @Override
  public void clear() {
    fold.clear();
  }
}
