package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import java.util.Map;
import java.util.Optional;

/**
 * Panes for overlapping windows that are read once each, in order, when they have closed. A window
 * then takes a few merges however many panes it has, by the method of the two stacks: each pane
 * before a pivot holds the merge of itself and all up to the pivot, and one more accumulator holds
 * what has closed since.
 */
final class SlidingPanes<T, A> extends Panes<T, A> {
  /** The merge of the panes from the pivot on, as far as they have been read. */
  record Front<A>(long pivot, long until, Optional<A> accumulator) {}

  private final ValueState<Front<A>> front;

  SlidingPanes(KeyedContext<?> context, Fold<T, A> fold) {
    super(context, fold);
    Codec<Front<A>> fronts =
        Unchecked.cast(
            Codec.ofRecord(Front.class, Map.of("accumulator", Codec.optionalOf(fold.codec()))));
    front = context.register(States.value("front", fronts));
  }

  @Override
  public Optional<A> read(long from, long until) {
    Front<A> now =
        front
            .get()
            .filter(known -> from < known.pivot)
            .map(known -> extended(known, until))
            .orElseGet(() -> pivoted(from, until));
    front.set(now);
    long first = earlier.firstFrom(from);
    Optional<A> back = first < now.pivot ? Optional.of(earlier.at(first)) : Optional.empty();

    return now.accumulator.isPresent() ? fold.merged(back, now.accumulator.get()) : back;
  }

  @Override
  public void dropBefore(long edge) {
    super.dropBefore(edge);
    if (firstFrom(edge) == Long.MAX_VALUE) {
      front.clear();
    }
  }

  private Front<A> extended(Front<A> known, long until) {
    Optional<A> closed = super.read(known.until, until);
    return new Front<>(
        known.pivot,
        until,
        closed.isPresent() ? fold.merged(known.accumulator, closed.get()) : known.accumulator);
  }

  private Front<A> pivoted(long from, long until) {
    retireLatestBefore(until);
    A rest = null;
    for (long pane = earlier.lastBefore(until); pane >= from; pane = earlier.lastBefore(pane)) {
      rest = rest == null ? earlier.at(pane) : fold.merge().apply(earlier.at(pane), rest);
      earlier.put(pane, rest);
    }

    return new Front<>(until, until, Optional.empty());
  }
}
