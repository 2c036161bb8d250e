package dev.apus.internal.sql.operator;

import dev.apus.function.Timers;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.time.TimeDomain;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** See {@link Operator.WindowedAggregate}. A pane has one state, which all its windows share. */
final class WindowAggregateOperator {
  private final OperatorContext context;
  private final EventTime end;
  private final @Nullable Grid grid;
  private final Folder folder;
  private final Timeline<Tuple> panes;
  private final Timers timers;
  private final Function<Object, Tuple> keys;

  WindowAggregateOperator(OperatorContext context, Operator.WindowedAggregate windows) {
    this.context = context;
    end = windows.end();
    grid = windows.grid().orElse(null);
    folder = new Folder(context, windows.folding());
    panes = context.step().register(Timeline.of("panes", folder.states));
    timers = context.step().timers();
    keys = context.keys().asTuple();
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
      panes.put(pane, folder.finish(state, pane));
    }
  }

  private void closePanes(long time) {
    Tuple key = keys.apply(context.step().key());
    for (long pane = panes.firstFrom(Long.MIN_VALUE);
        pane != Timeline.NONE && end.closing(pane) <= time;
        pane = panes.firstFrom(pane)) {
      context.out().emit(key, panes.at(pane), pane, 1);
      panes.remove(pane);
      folder.forget(pane);
    }
  }

  /** Each window that closes sets the timer of the next, if that has any pane. */
  private void closeWindow(Grid windows, long time) {
    long closing = windows.firstEndAfter(end.closedBy(time - 1));
    long start = closing - windows.size();
    Tuple state = folder.empty;
    for (long pane = panes.firstFrom(Long.MIN_VALUE);
        pane <= closing;
        pane = panes.firstFrom(pane + 1)) {
      state = pane > start ? folder.merge(state, panes.at(pane)) : state;
      if (pane <= start + windows.slide()) {
        panes.remove(pane);
      }
    }
    if (Folder.rowsIn(state) > 0) {
      context.out().emit(keys.apply(context.step().key()), state, closing, 1);
    }
    if (panes.firstFrom(Long.MIN_VALUE) <= closing) {
      closeAt(closing + windows.slide());
    }
  }

  private void closeAt(long windowEnd) {
    timers.set(TimeDomain.EVENT_TIME, end.closing(windowEnd));
  }
}
