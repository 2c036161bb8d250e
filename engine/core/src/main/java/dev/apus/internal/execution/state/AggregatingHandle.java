package dev.apus.internal.execution.state;

import dev.apus.internal.model.state.ValueHandle;
import dev.apus.state.AggregatingState;
import dev.apus.state.Aggregator;
import java.util.Optional;

/** See {@link AggregatingState}. */
record AggregatingHandle<I, A, R>(ValueHandle<A> accumulator, Aggregator<I, A, R> aggregator)
    implements AggregatingState<I, R> {
  @Override
  public R add(I input) {
    if (input == null) {
      throw accumulator.refusedNull();
    }
    A after =
        accumulator.isPresent()
            ? aggregator.add(accumulator.value(), input)
            : aggregator.add(aggregator.create(), input);
    accumulator.set(after);
    return aggregator.result(after);
  }

  @Override
  public Optional<R> get() {
    return accumulator.get().map(aggregator::result);
  }

  @Override
  public void clear() {
    accumulator.clear();
  }
}
