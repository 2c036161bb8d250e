package dev.apus.internal.model.table;

import static java.util.Objects.requireNonNull;

import dev.apus.Change;
import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.state.SortKeys;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.OrderedMap;

/**
 * Keeps each group's different values in order, so that the next is at hand when an extreme goes.
 */
public final class GroupValues<G, X, R> implements Handler<KeyRun> {
  /** What a group's row says of its values. */
  public enum Result {
    MIN,
    MAX,
    COUNT
  }

  private final OrderedMap<byte[], Counted<X>> values;
  private final Codec<X> codec;
  private final Result result;
  private final RowWriter<G, R> table;
  private final Encoder scratch = new Encoder();

  public GroupValues(
      KeyedContext<G> context, Codec<X> codec, Result result, RowWriter<G, R> table) {
    values =
        OrderedMap.register(context, "values", SortKeys.codecEndingIn(codec), Counted.codec(codec));
    this.codec = codec;
    this.result = result;
    this.table = table;
  }

  @Override
  public void handle(KeyRun run) {
    G group = null;
    for (int i = 0; i < run.size(); i++) {
      Change<G, X> change = Unchecked.cast(run.get(i));
      group = change.key();
      change.before().ifPresent(value -> count(value, -1));
      change.after().ifPresent(value -> count(value, 1));
    }
    table.set(requireNonNull(group), values.isEmpty() ? null : Unchecked.<R>cast(result()));
  }

  private Object result() {
    return switch (result) {
      case MIN -> requireNonNull(values.first()).getValue().value();
      case MAX -> requireNonNull(values.last()).getValue().value();
      case COUNT -> Long.valueOf(values.size());
    };
  }

  private void count(X value, int weight) {
    scratch.reset();
    if (result != Result.COUNT) {
      SortKeys.write(value, /* isDescending= */ false, scratch);
    }
    codec.encode(value, scratch);
    byte[] key = scratch.toByteArray();
    long rows = values.get(key).map(Counted::rows).orElse(0L) + weight;
    if (rows < 0) {
      throw Counted.neverAdded();
    }
    if (rows == 0) {
      values.remove(key);
    } else {
      values.put(key, new Counted<>(rows, value));
    }
  }
}
