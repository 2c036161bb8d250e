package dev.apus.internal.model.graph;

import dev.apus.function.Output;
import dev.apus.internal.contracts.layout.Templates;
import java.util.function.BiConsumer;

/** The handler of a flat map. Each function has a {@link Templates copy} of this. */
final class FlatMapping implements StatelessHandlers.Pure<Object> {
  private final BiConsumer<Object, Output<Object>> function;
  private final Output<Object> out;

  FlatMapping(BiConsumer<Object, Output<Object>> function, Output<Object> out) {
    this.function = function;
    this.out = out;
  }

  @Override
  public void handle(Object record) {
    function.accept(record, out);
  }
}
