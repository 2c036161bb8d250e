package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.state.States;
import java.util.Optional;

/**
 * An accumulator for each pane, which all the windows that cover it share. A key's latest pane
 * takes nearly all its records, so that one is kept outside the map.
 */
public sealed class Panes<T, A> implements WindowContents<T, A> permits SlidingPanes {
  private static final long NONE = Long.MIN_VALUE;

  final Fold<T, A> fold;
  final Timeline<A> earlier;
  private final ValueHandle<A> latest;
  private final ValueHandle<Long> latestStart;

  public Panes(KeyedContext<?> context, Fold<T, A> fold) {
    this.fold = fold;
    latest = (ValueHandle<A>) context.register(States.value("latest-pane", fold.codec()));
    latestStart =
        (ValueHandle<Long>) context.register(States.value("latest-pane-start", Codec.LONG));
    earlier = context.register(Timeline.of("panes", fold.codec()));
  }

  @Override
  public boolean add(long pane, long time, T record) {
    long start = latestStart();
    if (start != pane) {
      return NoInline.call(() -> start > pane ? addToEarlier(pane, record) : begin(pane, record));
    }
    latest.set(fold.add().apply(latest.value(), record));
    return false;
  }

  @Override
  public Optional<A> read(long from, long until) {
    Optional<A> all = Optional.empty();
    for (long pane = earlier.firstFrom(from); pane < until; pane = earlier.firstFrom(pane + 1)) {
      all = fold.merged(all, earlier.at(pane));
    }
    long start = latestStart();
    return start != NONE && start >= from && start < until ? fold.merged(all, latest.value()) : all;
  }

  @Override
  public long firstFrom(long edge) {
    long start = latestStart();
    return Math.min(
        earlier.firstFrom(edge), start != NONE && start >= edge ? start : Long.MAX_VALUE);
  }

  @Override
  public void dropBefore(long edge) {
    if (latestStart() < edge) {
      latest.clear();
      latestStart.clear();
    }
    for (long pane = earlier.firstFrom(NONE); pane < edge; pane = earlier.firstFrom(pane)) {
      earlier.remove(pane);
    }
  }

  /** Only a later pane may begin after this. */
  final void retireLatestBefore(long edge) {
    long start = latestStart();
    if (start != NONE && start < edge) {
      earlier.put(start, latest.value());
      latest.clear();
      latestStart.clear();
    }
  }

  private boolean addToEarlier(long pane, T record) {
    A before = earlier.get(pane);
    earlier.put(
        pane, before == null ? fold.first().apply(record) : fold.add().apply(before, record));
    return before == null;
  }

  private boolean begin(long pane, T record) {
    retireLatestBefore(pane);
    latest.set(fold.first().apply(record));
    latestStart.set(pane);
    return true;
  }

  private long latestStart() {
    return latestStart.isPresent() ? latestStart.value() : NONE;
  }
}
