package dev.apus.internal.step;

import dev.apus.function.Handler;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import java.lang.invoke.MethodHandles;

/**
 * Hands flat records to a handler, so that they need never be objects. Each {@link FlatLayout} has
 * a {@link Templates copy} of this, and so a call of the handler that sees few types of them.
 */
final class FlatCalls implements Caller.Loop {
  private static final FlatLayout LAYOUT =
      Templates.constantOf(MethodHandles.lookup(), FlatLayout.class);
  private static final int WORDS = LAYOUT.words;

  @Override
  public void takeEach(
      Caller caller, Handler<Object> handler, long[] words, int[] order, int from, int to) {
    for (int i = from; i < to; i++) {
      int index = order[i];
      caller.beginCall(index, index);
      try {
        handler.handle(LAYOUT.unpack(words, index * WORDS));
      } catch (Exception | Error e) {
        caller.recoverRecord(index, e);
        continue;
      }
      caller.concludeRecord(index);
    }
  }
}
