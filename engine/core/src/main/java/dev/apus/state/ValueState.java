package dev.apus.state;

import java.util.Optional;

/** One value. Like all state, it refuses null, and copies mutable values on the way in and out. */
public interface ValueState<T> {
  Optional<T> get();

  T orElse(T absent);

  void set(T value);

  void clear();
}
