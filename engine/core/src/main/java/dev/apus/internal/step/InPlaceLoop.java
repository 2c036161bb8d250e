package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.function.Handler;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import dev.apus.internal.state.Cell;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** As {@link HandlerLoop}, for {@link InPlaceCalls}, where each record may have another key. */
final class InPlaceLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final InPlaceCalls keys;
  private final Caller caller;
  private final Handler<Object> handler;

  InPlaceLoop(InPlaceCalls keys, Caller caller, Handler<Object> handler) {
    this.keys = keys;
    this.caller = caller;
    this.handler = handler;
  }

  @Override
  public void run(Records records, int from, int to) {
    Caller calls = caller;
    ValueColumn values = records.values;
    Cell current = requireNonNull(calls.context.access.current);
    for (int index = from; index < to; index++) {
      if (!keys.enter(current, index)) {
        continue;
      }
      calls.beginCall(index, records.causes[index]);
      Throwable thrown = null;
      try {
        handler.handle(Loop.read(LAYOUT, values, index));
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
}
