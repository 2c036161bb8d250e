package dev.apus.internal.sql.operator;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.state.ListState;
import dev.apus.state.States;
import java.util.function.Function;

/** See {@link Operator.Aggregate}. A group's old result follows from its old state. */
final class AggregateOperator {
  private final OperatorContext context;
  private final boolean isTotal;
  private final Folder folder;
  private final ValueHandle<Tuple> stored;
  private final Function<Object, Tuple> keys;

  /** Whether the result of a group, once it is there, is always the same. */
  private final boolean isConstant;

  AggregateOperator(OperatorContext context, Operator.Aggregate aggregate) {
    this.context = context;
    isTotal = aggregate.isTotal();
    isConstant = aggregate.onlyGrows();
    folder = new Folder(context, aggregate.folding());
    stored = context.value("state", folder.states);
    keys = context.keys().asTuple();
  }

  void setUp() {
    context.onRun(this::take);
    context.wiring().takeLongTurns();
    if (isTotal) {
      ListState<Boolean> begun =
          context.step().register(States.operatorList("begun", Codec.BOOLEAN));
      Handler<Tuple> begin =
          context.out().around(key -> context.out().emit(key, folder.empty, 0, 1));
      // Only a step that handles timers may emit without a record.
      context.step().onTimer(timer -> {});
      context
          .step()
          .onNewGeneration(
              () -> {
                if (begun.isEmpty()) {
                  begun.add(true);
                  begin.handle(keys.apply(0L));
                }
              });
    }
  }

  private void take(KeyRun run) {
    Tuple before = stored.orElse(folder.empty);
    if (isConstant && isShown(before)) {
      return;
    }
    folder.reset();
    Tuple after = before;
    for (int i = 0; i < run.size(); i++) {
      after = folder.add(after, (Tuple) run.get(i));
    }
    after = folder.finish(after, 0);
    if (after.equals(folder.empty)) {
      stored.clear();
    } else {
      stored.set(after);
    }
    Tuple key = keys.apply(context.step().key());
    if (isShown(before)) {
      context.out().emit(key, before, 0, -1);
    }
    if (isShown(after)) {
      context.out().emit(key, after, 0, 1);
    }
  }

  private boolean isShown(Tuple state) {
    return isTotal || Folder.rowsIn(state) > 0;
  }
}
