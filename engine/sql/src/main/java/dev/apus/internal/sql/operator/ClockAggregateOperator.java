package dev.apus.internal.sql.operator;

import dev.apus.codec.Codec;
import dev.apus.function.Timer;
import dev.apus.function.Timers;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.function.TimeFunctions;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import java.util.Objects;

/** See {@link Operator.ClockAggregate}. The end of the input closes the windows that are open. */
final class ClockAggregateOperator {
  private final OperatorContext context;
  private final Grid grid;
  private final long paneLength;
  private final PaneStates panes;

  /** The end of the key's first window that has yet to close. */
  private final ValueState<Long> next;

  private final Timers timers;

  ClockAggregateOperator(OperatorContext context, Operator.ClockAggregate windows) {
    this.context = context;
    grid = windows.grid();
    paneLength = grid.pane();
    panes = new PaneStates(context, windows.folding());
    next = context.value("next", Codec.LONG);
    timers = context.step().timers();
  }

  void setUp() {
    context.onRun(this::take);
    context.step().onTimer(this::fire);
  }

  private void take(KeyRun run) {
    // A clock that has been set back must not make a pane of a window that is no longer awaited.
    long earliest = next.get().map(end -> end - grid.slide()).orElse(Long.MIN_VALUE);
    long now = Math.max(earliest, context.step().now() * TimeFunctions.MILLISECOND);
    long pane = TimeFunctions.nextEdge(now, paneLength, grid.offset());
    Tuple state = Objects.requireNonNullElse(panes.get(pane), panes.folder.empty);
    panes.folder.reset();
    for (int i = 0; i < run.size(); i++) {
      state = panes.folder.add(state, (Tuple) run.get(i));
    }
    panes.store(pane, state);
    if (next.get().isEmpty()) {
      closeAt(grid.firstEndAfter(now));
      timers.set(TimeDomain.EVENT_TIME, Timers.END_OF_INPUT);
    }
  }

  private void fire(Timer timer) {
    do {
      closeNext();
    } while (timer.domain() == TimeDomain.EVENT_TIME && next.get().isPresent());
  }

  private void closeNext() {
    long end = next.get().orElseThrow();
    timers.cancel(TimeDomain.PROCESSING_TIME, end / TimeFunctions.MILLISECOND);
    if (grid.size() == grid.slide()) {
      panes.close(end);
    } else {
      panes.close(grid, end);
    }
    long first = panes.first();
    if (first == Timeline.NONE) {
      next.clear();
      timers.cancel(TimeDomain.EVENT_TIME, Timers.END_OF_INPUT);
    } else {
      closeAt(grid.firstEndAfter(Math.max(end, first - 1)));
    }
  }

  private void closeAt(long end) {
    next.set(end);
    timers.set(TimeDomain.PROCESSING_TIME, end / TimeFunctions.MILLISECOND);
  }
}
