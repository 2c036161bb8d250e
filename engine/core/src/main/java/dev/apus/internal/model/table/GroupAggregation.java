package dev.apus.internal.model.table;

import static java.util.Objects.requireNonNull;

import dev.apus.Change;
import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.state.States;
import dev.apus.state.SubtractingAggregator;

/** Keeps an accumulator for each group that has rows. */
public final class GroupAggregation<G, X, A, R> implements Handler<KeyRun> {
  private final ValueHandle<Counted<A>> state;
  private final SubtractingAggregator<? super X, A, R> aggregator;
  private final RowWriter<G, R> table;

  public GroupAggregation(
      KeyedContext<G> context,
      Codec<A> accumulators,
      SubtractingAggregator<? super X, A, R> aggregator,
      RowWriter<G, R> table) {
    state =
        (ValueHandle<Counted<A>>)
            context.register(States.value("accumulator", Counted.codec(accumulators)));
    this.aggregator = aggregator;
    this.table = table;
  }

  @Override
  public void handle(KeyRun run) {
    Counted<A> stored = state.orNull();
    long rows = stored == null ? 0 : stored.rows();
    A accumulator = stored == null ? aggregator.create() : stored.value();
    G group = null;
    for (int i = 0; i < run.size(); i++) {
      Change<G, X> change = Unchecked.cast(run.get(i));
      group = change.key();
      if (change.before().isPresent()) {
        if (--rows < 0) {
          throw Counted.neverAdded();
        }
        accumulator =
            rows == 0
                ? aggregator.create()
                : aggregator.subtract(accumulator, change.before().get());
      }
      if (change.after().isPresent()) {
        rows++;
        accumulator = aggregator.add(accumulator, change.after().get());
      }
    }
    if (rows == 0) {
      state.clear();
      table.set(requireNonNull(group), null);
    } else {
      state.set(new Counted<>(rows, accumulator));
      table.set(
          requireNonNull(group),
          requireNonNull(aggregator.result(accumulator), "An aggregator's result is null"));
    }
  }
}
