package dev.apus.internal.model.graph;

import dev.apus.function.Output;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The handler of a map or a filter. Its functions reach neither state nor output, so a call that
 * fails leaves nothing to take back, and one that returns needs no bookkeeping.
 *
 * @param callee whichever of the two functions is the user's
 */
public record Pointwise<T, O>(
    Predicate<? super T> keep,
    Function<? super T, ? extends O> function,
    Output<O> out,
    Object callee)
    implements StatelessHandlers.Pure<T> {
  @Override
  public void handle(T record) {
    if (keep.test(record)) {
      out.emit(function.apply(record));
    }
  }
}
