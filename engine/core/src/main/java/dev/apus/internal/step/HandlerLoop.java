package dev.apus.internal.step;

import dev.apus.function.Handler;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** One of the {@link Loops}: calls a handler for each record. */
final class HandlerLoop implements Caller.Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  @Override
  public void takeEach(
      Caller caller,
      Handler<Object> handler,
      Records input,
      int @Nullable [] order,
      int from,
      int to) {
    ValueColumn values = input.values;
    for (int i = from; i < to; i++) {
      int index = order == null ? i : order[i];
      caller.beginCall(index, order == null ? input.causes[i] : index);
      try {
        handler.handle(Loops.read(LAYOUT, values, index));
      } catch (Exception | Error e) {
        caller.recoverRecord(index, e);
        continue;
      }
      caller.concludeRecord(index);
    }
  }
}
