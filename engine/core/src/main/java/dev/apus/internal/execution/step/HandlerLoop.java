package dev.apus.internal.execution.step;

import dev.apus.function.Handler;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.execution.column.Loop;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.ValueColumn;
import dev.apus.internal.execution.column.WordColumn;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Calls a handler for each record. */
final class HandlerLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final StepInvoker invoker;
  private final Handler<Object> handler;

  HandlerLoop(StepInvoker invoker, Handler<Object> handler) {
    this.invoker = invoker;
    this.handler = handler;
  }

  @Override
  public void run(RecordColumns records, int from, int to) {
    StepInvoker calls = invoker;
    ValueColumn values = records.values;
    for (int index = from; index < to; index++) {
      calls.beginCall(index, records.causes[index]);
      try {
        handler.handle(read(values, index));
      } catch (Exception | Error e) {
        calls.recoverRecord(index, e);
        continue;
      }
      calls.concludeRecord(index);
    }
  }

  private static Object read(ValueColumn values, int row) {
    return LAYOUT == null ? values.get(row) : LAYOUT.unpackRow(((WordColumn) values).words, row);
  }
}
