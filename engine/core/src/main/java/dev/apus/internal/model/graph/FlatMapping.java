package dev.apus.internal.model.graph;

import dev.apus.function.Output;
import java.util.function.BiConsumer;

/** The handler of a flat map. Its function reaches no state, and no output but this one. */
public record FlatMapping<T, O>(BiConsumer<? super T, Output<O>> function, Output<O> out)
    implements StatelessHandlers.Pure<T> {
  @Override
  public void handle(T record) {
    function.accept(record, out);
  }
}
