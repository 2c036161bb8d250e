package dev.apus.internal.step;

import dev.apus.function.Handler;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Calls a handler for each record. */
final class HandlerLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final Caller caller;
  private final Handler<Object> handler;

  HandlerLoop(Caller caller, Handler<Object> handler) {
    this.caller = caller;
    this.handler = handler;
  }

  @Override
  public void run(Records records, int from, int to) {
    Caller calls = caller;
    ValueColumn values = records.values;
    for (int index = from; index < to; index++) {
      calls.beginCall(index, records.causes[index]);
      try {
        handler.handle(Loop.read(LAYOUT, values, index));
      } catch (Exception | Error e) {
        calls.recoverRecord(index, e);
        continue;
      }
      calls.concludeRecord(index);
    }
  }
}
