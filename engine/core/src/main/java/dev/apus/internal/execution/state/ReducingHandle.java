package dev.apus.internal.execution.state;

import dev.apus.internal.model.state.ValueHandle;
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
    if (!fold.isPresent()) {
      fold.set(input);
      return input;
    }
    T after = reduce.apply(fold.value(), input);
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
