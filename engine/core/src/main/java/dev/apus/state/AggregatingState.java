package dev.apus.state;

import java.util.Optional;

/** An accumulator that takes one type and gives another. */
public interface AggregatingState<I, R> {
  /** Adds an input and returns the new result. */
  R add(I input);

  /** The result, which is absent until something is added. */
  Optional<R> get();

  void clear();
}
