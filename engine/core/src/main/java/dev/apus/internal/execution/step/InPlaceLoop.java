package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.function.Handler;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.execution.column.Loop;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.ValueColumn;
import dev.apus.internal.execution.column.WordColumn;
import dev.apus.internal.execution.state.Cell;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** As {@link HandlerLoop}, for {@link InPlaceCalls}, where each record may have another key. */
final class InPlaceLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final InPlaceCalls keys;
  private final StepInvoker invoker;
  private final Handler<Object> handler;

  InPlaceLoop(InPlaceCalls keys, StepInvoker invoker, Handler<Object> handler) {
    this.keys = keys;
    this.invoker = invoker;
    this.handler = handler;
  }

  @Override
  public void run(RecordColumns records, int from, int to) {
    StepInvoker calls = invoker;
    ValueColumn values = records.values;
    Cell current = requireNonNull(calls.context.access.current());
    for (int index = from; index < to; index++) {
      if (!keys.enter(current, index)) {
        continue;
      }
      calls.beginCall(index, records.causes[index]);
      Throwable thrown = null;
      try {
        handler.handle(read(values, index));
      } catch (Exception | Error e) {
        thrown = e;
      }
      if (thrown == null) {
        calls.concludeRecord(index);
      } else {
        calls.recoverRecord(index, thrown);
      }
      keys.leave(current);
    }
  }

  private static Object read(ValueColumn values, int row) {
    return LAYOUT == null ? values.get(row) : LAYOUT.unpackRow(((WordColumn) values).words, row);
  }
}
