package dev.apus.internal.model.window;

import dev.apus.function.KeyedContext;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.time.Window;

/**
 * Tumbling, sliding and calendar windows. A new pane sets a timer for its first open window only,
 * and each window that fires sets one for the next, so a record costs the same however they
 * overlap.
 */
final class GridWindows<T, V> extends TimeWindows<T, V> {
  private final WindowGrid grid;

  GridWindows(
      KeyedContext<?> context,
      WindowPolicy policy,
      WindowContents<T, V> contents,
      Results<V> results) {
    super(context, policy, contents, results);
    grid = WindowGrid.of(policy.windows());
  }

  @Override
  boolean add(long time, T record) throws Exception {
    WindowGrid.Pane pane = grid.paneOf(time);
    if (pane.first() > pane.last()) {
      return time >= context.watermark();
    }
    if (takesLate && hasExpired(grid.end(pane.last()))) {
      return false;
    }
    boolean isNew = contents.add(pane.start(), time, record);
    long open = takesLate ? fireClosed(pane) : pane.first();
    if (isNew && open <= pane.last()) {
      awaitClosing(grid.end(open));
    }
    if (isNew && lateness > 0) {
      awaitClosing(grid.end(pane.last()) + lateness);
    }
    return true;
  }

  @Override
  void close(long end) throws Exception {
    long window = grid.firstAfter(end - 1);
    if (grid.end(window) == end && !fireOnTime(grid.start(window), end)) {
      return;
    }
    NoInline.run(() -> contents.dropBefore(grid.start(grid.firstAfter(end - lateness))));
    long next = grid.firstAfter(end);
    if (grid.overlaps() && contents.firstFrom(grid.start(next)) < grid.end(next)) {
      awaitClosing(grid.end(next));
    }
  }

  @Override
  void fireThoseOpenAt(long watermark) throws Exception {
    long window = grid.firstAfter(watermark);
    for (long held = contents.firstFrom(grid.start(window));
        held != Long.MAX_VALUE;
        held = contents.firstFrom(grid.start(++window))) {
      window = Math.max(window, grid.firstAfter(held));
      fire(grid.start(window), grid.end(window), Window.Firing.EARLY);
    }
  }

  /** Fires again those of a pane's windows that have closed, and returns the first that has not. */
  private long fireClosed(WindowGrid.Pane pane) throws Exception {
    long window = pane.first();
    for (; window <= pane.last() && hasClosed(grid.end(window)); window++) {
      if (!hasExpired(grid.end(window))) {
        fire(grid.start(window), grid.end(window), Window.Firing.LATE);
      }
    }
    return window;
  }
}
