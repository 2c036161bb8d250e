package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Timers;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import java.time.LocalTime;
import java.util.Optional;

/** Windows over a key's records by their number: after every slide of them, the last so many. */
public final class CountWindows<T, V> {
  private final WindowGrid grid;
  private final WindowContents<T, V> contents;
  private final Handler<V> results;
  private final ValueState<Long> taken;
  private final Timers timers;

  public CountWindows(
      KeyedContext<?> context,
      int size,
      int slide,
      WindowContents<T, V> contents,
      Handler<V> results) {
    this.contents = contents;
    this.results = results;
    grid = new WindowGrid(size, slide, -size, null, LocalTime.MIDNIGHT);
    taken = context.register(States.value("taken", Codec.LONG));
    timers = context.timers();
    context.onTimer(end -> finish());
  }

  public void take(T record) throws Exception {
    long number = taken.orElse(0L);
    WindowGrid.Pane pane = grid.paneOf(number);
    if (pane.first() <= pane.last()) {
      contents.add(pane.start(), number, record);
    }
    timers.set(TimeDomain.EVENT_TIME, Timers.END_OF_INPUT);
    taken.set(number + 1);
    if (number + 1 == grid.end(pane.first())) {
      fire(pane.first());
      if (!grid.overlaps()) {
        taken.clear();
        timers.cancel(TimeDomain.EVENT_TIME, Timers.END_OF_INPUT);
      }
    }
  }

  /** Fires the window that was filling, so that no record is left out. */
  private void finish() throws Exception {
    long count = taken.orElse(0L);
    long window = grid.firstAfter(count - 1);
    if (grid.end(window) > count) {
      fire(window);
    }
    contents.dropBefore(Long.MAX_VALUE);
    taken.clear();
  }

  private void fire(long window) throws Exception {
    Optional<V> content = contents.read(grid.start(window), grid.end(window));
    if (content.isPresent()) {
      results.handle(content.get());
    }
    contents.dropBefore(grid.start(window + 1));
  }
}
