package dev.apus.internal.model.graph;

import java.util.function.Supplier;

/** The handler of a step with a {@link Reducer}. As a handler, it leaves each record alone. */
public final class Reducing implements StatelessHandlers.Pure<Object> {
  public final Reducer reducer;
  private final Reducer single;

  public Reducing(Supplier<Reducer> reducers) {
    reducer = reducers.get();
    single = reducers.get();
  }

  @Override
  public void handle(Object record) {
    single.clear();
    single.emit(single.add(record));
  }
}
