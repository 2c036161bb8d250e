package dev.apus.internal.execution.step;

import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.execution.column.Loop;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.ValueColumn;
import dev.apus.internal.execution.column.WordColumn;
import dev.apus.internal.model.graph.Pointwise;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Pointwise} step, with no bookkeeping for each call. */
final class PointwiseLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final StepInvoker invoker;
  private final Pointwise<Object, ?> step;

  PointwiseLoop(StepInvoker invoker, Pointwise<Object, ?> step) {
    this.invoker = invoker;
    this.step = step;
  }

  @Override
  public void run(RecordColumns records, int from, int to) {
    StepInvoker calls = invoker;
    Predicate<Object> keep = step.keep();
    Function<Object, ?> function = step.function();
    PortOutput out = (PortOutput) step.out();
    ValueColumn values = records.values;
    int[] causes = records.causes;
    for (int index = from; index < to; index++) {
      try {
        Object value = read(values, index);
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

  private static Object read(ValueColumn values, int row) {
    return LAYOUT == null ? values.get(row) : LAYOUT.unpackRow(((WordColumn) values).words, row);
  }
}
