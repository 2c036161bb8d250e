package dev.apus.internal.step;

import dev.apus.function.Handler;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One of the {@link Loops}: runs a {@link Pointwise} step, with no bookkeeping for each call. */
final class PointwiseLoop implements Caller.Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  @Override
  public void takeEach(
      Caller caller,
      Handler<Object> handler,
      Records input,
      int @Nullable [] order,
      int from,
      int to) {
    Pointwise<Object, ?> step = (Pointwise<Object, ?>) handler;
    Predicate<Object> keep = step.keep();
    Function<Object, ?> function = step.function();
    PortOutput out = (PortOutput) step.out();
    ValueColumn values = input.values;
    int[] causes = input.causes;
    for (int i = from; i < to; i++) {
      int index = order == null ? i : order[i];
      try {
        Object value = Loops.read(LAYOUT, values, index);
        if (keep.test(value)) {
          out.addAsItIs(function.apply(value), causes[index]);
        }
      } catch (Exception | Error e) {
        caller.beginCall(index, causes[index]);
        caller.recoverRecord(index, e);
      }
      caller.afterCall();
    }
  }
}
