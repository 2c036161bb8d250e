package dev.apus.internal.model.table;

import dev.apus.Change;
import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.OrderedMap;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The "one" side of a join by foreign key. It knows which rows refer to each of its own, answers
 * each {@link Reference}, and tells them all when its row changes, some at a time.
 */
public final class ReferenceIndex<F, K, B> implements Handler<KeyRun> {
  /** Recorded work is replayed, so this can never change. */
  private static final int ROWS_PER_CALL = 1024;

  private final KeyedContext<F> context;
  private final ValueState<B> row;
  private final OrderedMap<K, Boolean> referrers;
  private final ValueState<K> nextToTell;
  private final Runnable continueLater;
  private final Output<Partner<K, F, B>> out;

  public ReferenceIndex(
      KeyedContext<F> context, Codec<K> keys, Codec<B> rows, Output<Partner<K, F, B>> out) {
    this.context = context;
    this.out = out;
    row = context.register(States.value("right", rows));
    referrers = OrderedMap.register(context, "referrers", keys, Codec.BOOLEAN);
    nextToTell = context.register(States.value("next-to-tell", keys));
    continueLater = ((AbstractWiring) context).onContinuation(this::tellMore);
  }

  @Override
  public void handle(KeyRun run) {
    Change<F, B> change = Runs.lastOf(1, run);
    Runs.apply(change, row);
    Optional<B> current = row.get();
    if (change != null) {
      tell(change.key(), current, null);
    }
    for (int i = 0; i < run.size(); i++) {
      if (run.inputOf(i) == 0) {
        answer(Unchecked.cast(run.get(i)), current);
      }
    }
  }

  private void answer(Reference<F, K> reference, Optional<B> current) {
    if (reference.isAdded()) {
      referrers.put(reference.key(), true);
    } else if (!referrers.delete(reference.key())) {
      throw Counted.neverAdded();
    }
    out.emit(
        new Partner<>(
            reference.key(),
            reference.foreignKey(),
            reference.isAdded(),
            reference.isAdded() ? current : Optional.empty()));
  }

  private void tellMore() {
    nextToTell.get().ifPresent(next -> tell(context.key(), row.get(), next));
  }

  private void tell(F foreignKey, Optional<B> current, @Nullable K from) {
    List<Map.Entry<K, Boolean>> some = referrers.from(from, ROWS_PER_CALL + 1);
    for (int i = 0; i < Math.min(some.size(), ROWS_PER_CALL); i++) {
      out.emit(new Partner<>(some.get(i).getKey(), foreignKey, /* holds= */ true, current));
    }
    if (some.size() > ROWS_PER_CALL) {
      nextToTell.set(some.get(ROWS_PER_CALL).getKey());
      continueLater.run();
    } else {
      nextToTell.clear();
    }
  }
}
