package dev.apus.state;

import dev.apus.codec.Codec;
import java.util.function.Function;

/** Declares a subtask's {@link ListState}. */
public interface OperatorListSpec<T> extends OperatorSpec<ListState<T>> {
  /** Converts each element, as {@link ValueSpec#migrating} does. */
  <O> OperatorListSpec<T> migrating(Codec<O> old, Function<O, T> migration);
}
