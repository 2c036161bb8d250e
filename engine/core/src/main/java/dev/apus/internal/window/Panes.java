package dev.apus.internal.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.internal.state.Erased;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import java.util.Map;
import java.util.Optional;

/**
 * An accumulator for each pane, which all the windows that cover it share. A key's latest pane
 * takes nearly all its records, so that one is kept outside the map.
 */
public sealed class Panes<T, A> implements Contents<T, A> permits SlidingPanes {
  record Pane<A>(long start, A accumulator) {}

  final Fold<T, A> fold;
  final MapState<Long, A> earlier;
  private final ValueState<Pane<A>> latest;

  public Panes(KeyedContext<?> context, Fold<T, A> fold) {
    this.fold = fold;
    Codec<Pane<A>> panes =
        Erased.cast(Codec.ofRecord(Pane.class, Map.of("accumulator", fold.codec())));
    latest = context.register(States.value("latest-pane", panes));
    earlier = context.register(States.map("panes", OrderedKeys.TIME, fold.codec()));
  }

  @Override
  public boolean add(long pane, long time, T record) {
    Pane<A> known = latest.get().orElse(null);
    if (known != null && known.start == pane) {
      latest.set(new Pane<>(pane, fold.add().apply(known.accumulator, record)));
      return false;
    }
    if (known != null && known.start > pane) {
      Optional<A> before = earlier.get(pane);
      earlier.put(
          pane,
          before.isPresent() ? fold.add().apply(before.get(), record) : fold.first().apply(record));
      return before.isEmpty();
    }
    retireLatestBefore(pane);
    latest.set(new Pane<>(pane, fold.first().apply(record)));
    return true;
  }

  @Override
  public Optional<A> read(long from, long until) {
    Optional<A> all = Optional.empty();
    for (Map.Entry<Long, A> pane : earlier.entries(from, until)) {
      all = fold.merged(all, pane.getValue());
    }
    Optional<Pane<A>> last = latest.get().filter(pane -> pane.start >= from && pane.start < until);
    return last.isPresent() ? fold.merged(all, last.get().accumulator) : all;
  }

  @Override
  public long firstFrom(long edge) {
    return earlier
        .ceiling(edge)
        .map(Map.Entry::getKey)
        .or(() -> latest.get().map(Pane::start).filter(start -> start >= edge))
        .orElse(Long.MAX_VALUE);
  }

  @Override
  public void dropBefore(long edge) {
    if (latest.get().filter(pane -> pane.start < edge).isPresent()) {
      latest.clear();
      earlier.clear();
    } else {
      earlier.entries(Long.MIN_VALUE, edge).forEach(pane -> earlier.remove(pane.getKey()));
    }
  }

  /** Only a later pane may begin after this. */
  final void retireLatestBefore(long edge) {
    Pane<A> known = latest.get().orElse(null);
    if (known != null && known.start < edge) {
      earlier.put(known.start, known.accumulator);
      latest.clear();
    }
  }
}
