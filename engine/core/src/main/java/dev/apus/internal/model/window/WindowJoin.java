package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.time.Window;
import java.util.List;

/**
 * Joins what one window holds. Its pairs can be far more than the heap has room for, so a firing
 * gives only some, and the window fires again until all are given.
 */
public final class WindowJoin<A, B, O> implements TimeWindows.Results<List<JoinOutput.Side<A, B>>> {
  /** Recorded firings are replayed, so neither of these can ever change. */
  private static final int LEAST_PAIRS_PER_FIRING = 1 << 16;

  /** Each firing reads the whole window, which must not cost more than its pairs do. */
  private static final int PAIRS_PER_RECORD = 16;

  /** It names its window, since one whose firing became a dead letter is never finished. */
  private record PairsGiven(long windowEnd, long given) {}

  private final AbstractWiring context;
  private final JoinOutput<A, B, O> pairing;
  private final Output<O> out;
  private final ValueState<PairsGiven> progress;

  public WindowJoin(KeyedContext<?> context, JoinOutput<A, B, O> pairing, Output<O> out) {
    this.context = (AbstractWiring) context;
    this.pairing = pairing;
    this.out = out;
    progress = context.register(States.value("pairs-given", Codec.ofRecord(PairsGiven.class)));
  }

  @Override
  public void accept(Window window, List<JoinOutput.Side<A, B>> records) {
    List<A> firsts = records.stream().flatMap(side -> side.first().stream()).toList();
    List<B> seconds = records.stream().flatMap(side -> side.second().stream()).toList();
    long end = window.end().toEpochMilli();
    long all = (long) firsts.size() * seconds.size();
    long from = givenOf(end);
    long most = Math.max(LEAST_PAIRS_PER_FIRING, (long) PAIRS_PER_RECORD * records.size());
    long to = context.repeatsFirstRelease() ? all : Math.min(all, from + most);
    for (long pair = from; pair < to; pair++) {
      A first = firsts.get((int) (pair / seconds.size()));
      out.emit(pairing.both().apply(first, seconds.get((int) (pair % seconds.size()))));
    }
    if (seconds.isEmpty()) {
      pairing.firstAlone().ifPresent(alone -> firsts.stream().map(alone).forEach(out::emit));
    }
    if (firsts.isEmpty()) {
      pairing.secondAlone().ifPresent(alone -> seconds.stream().map(alone).forEach(out::emit));
    }
    if (to < all) {
      progress.set(new PairsGiven(end, to));
    } else {
      progress.clear();
    }
  }

  @Override
  public boolean hasMoreOf(long windowEnd) {
    return givenOf(windowEnd) > 0;
  }

  private long givenOf(long windowEnd) {
    return progress.get().filter(of -> of.windowEnd == windowEnd).map(PairsGiven::given).orElse(0L);
  }
}
