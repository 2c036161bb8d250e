package dev.apus.internal.sql.operator;

import dev.apus.function.Timers;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.time.TimeDomain;
import org.jspecify.annotations.Nullable;

/** See {@link Operator.WindowedAggregate}. */
final class WindowAggregateOperator {
  private final OperatorContext context;
  private final EventTime end;
  private final @Nullable Grid grid;
  private final Folder folder;
  private final PaneStates panes;
  private final Timers timers;

  WindowAggregateOperator(OperatorContext context, Operator.WindowedAggregate windows) {
    this.context = context;
    end = windows.end();
    grid = windows.grid().orElse(null);
    panes = new PaneStates(context, windows.folding());
    folder = panes.folder;
    timers = context.step().timers();
  }

  void setUp() {
    context.onRun(this::take);
    context
        .step()
        .onTimer(
            timer -> {
              if (grid == null) {
                closePanes(timer.time());
              } else {
                closeWindow(grid, timer.time());
              }
            });
  }

  private void take(KeyRun run) {
    folder.reset();
    Tuple state = null;
    long pane = 0;
    for (int i = 0; i < run.size(); i++) {
      Tuple row = context.timely(run, i, folder::rowsOf);
      if (row == null) {
        continue;
      }
      long own = row.getLong(end.column());
      if (state == null || own != pane) {
        store(pane, state);
        pane = own;
        state = open(pane);
      }
      state = folder.add(state, row);
    }
    store(pane, state);
  }

  private Tuple open(long pane) {
    Tuple state = panes.get(pane);
    if (state != null) {
      return state;
    }
    closeAt(grid == null ? pane : grid.firstEndAfter(pane - 1));
    return folder.empty;
  }

  private void store(long pane, @Nullable Tuple state) {
    if (state != null) {
      panes.store(pane, state);
    }
  }

  private void closePanes(long time) {
    for (long pane = panes.first();
        pane != Timeline.NONE && end.closing(pane) <= time;
        pane = panes.first()) {
      panes.close(pane);
    }
  }

  /** Each window that closes sets the timer of the next, if that has any pane. */
  private void closeWindow(Grid windows, long time) {
    long closing = windows.firstEndAfter(end.closedBy(time - 1));
    panes.close(windows, closing);
    if (panes.first() <= closing) {
      closeAt(closing + windows.slide());
    }
  }

  private void closeAt(long windowEnd) {
    timers.set(TimeDomain.EVENT_TIME, end.closing(windowEnd));
  }
}
