package dev.apus.internal.sql.operator;

import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.physical.Folding;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The current key's states by the ends of their panes. All windows that hold a pane share it. */
final class PaneStates {
  final Folder folder;
  private final OperatorContext context;
  private final Timeline<Tuple> states;
  private final Function<Object, Tuple> keys;

  PaneStates(OperatorContext context, Folding folding) {
    this.context = context;
    folder = new Folder(context, folding);
    states = context.step().register(Timeline.of("panes", folder.states));
    keys = context.keys().asTuple();
  }

  @Nullable Tuple get(long pane) {
    return states.get(pane);
  }

  /** Or {@link Timeline#NONE}. */
  long first() {
    return states.firstFrom(Long.MIN_VALUE);
  }

  void store(long pane, Tuple state) {
    states.put(pane, folder.finish(state, pane));
  }

  /** Gives and frees a pane that is a window by itself. */
  void close(long pane) {
    emit(states.at(pane), pane);
    states.remove(pane);
    folder.forget(pane);
  }

  /** Gives a hopping window if it has rows, and frees the panes that no later one holds. */
  void close(Grid windows, long end) {
    long start = end - windows.size();
    Tuple state = folder.empty;
    for (long pane = first(); pane <= end; pane = states.firstFrom(pane + 1)) {
      state = pane > start ? folder.merge(state, states.at(pane)) : state;
      if (pane <= start + windows.slide()) {
        states.remove(pane);
      }
    }
    if (Folder.rowsIn(state) > 0) {
      emit(state, end);
    }
  }

  private void emit(Tuple state, long end) {
    context.out().emit(keys.apply(context.step().key()), state, end, 1);
  }
}
