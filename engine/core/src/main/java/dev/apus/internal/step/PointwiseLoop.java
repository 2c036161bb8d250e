package dev.apus.internal.step;

import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Pointwise} step, with no bookkeeping for each call. */
final class PointwiseLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final Caller caller;
  private final Pointwise<Object, ?> step;

  PointwiseLoop(Caller caller, Pointwise<Object, ?> step) {
    this.caller = caller;
    this.step = step;
  }

  @Override
  public void run(Records records, int from, int to) {
    Caller calls = caller;
    Predicate<Object> keep = step.keep();
    Function<Object, ?> function = step.function();
    PortOutput out = (PortOutput) step.out();
    ValueColumn values = records.values;
    int[] causes = records.causes;
    for (int index = from; index < to; index++) {
      try {
        Object value = Loop.read(LAYOUT, values, index);
        if (keep.test(value)) {
          out.addAsItIs(function.apply(value), causes[index]);
        }
      } catch (Exception | Error e) {
        calls.beginCall(index, causes[index]);
        calls.recoverRecord(index, e);
      }
      calls.afterCall();
    }
  }
}
