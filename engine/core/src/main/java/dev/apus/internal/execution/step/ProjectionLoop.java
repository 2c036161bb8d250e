package dev.apus.internal.execution.step;

import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.execution.column.Loop;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.column.ValueColumn;
import dev.apus.internal.model.graph.Projecting;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Projecting} step by its short cut. */
final class ProjectionLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final StepInvoker invoker;
  private final Projecting step;

  ProjectionLoop(StepInvoker invoker, Projecting step) {
    this.invoker = invoker;
    this.step = step;
  }

  @Override
  public void run(RecordColumns records, int from, int to) {
    Projecting.Projection projection = step.preparation().prepare();
    PortOutput out = (PortOutput) step.out();
    RecordMetadata metadata = invoker.context.work.causes;
    long now = invoker.context.now();
    ValueColumn values = records.values;
    int[] causes = records.causes;
    for (int index = from; index < to; index++) {
      int cause = causes[index];
      try {
        Object result =
            projection.project(Loop.read(LAYOUT, values, index), metadata.time(cause), now);
        if (result != null) {
          out.addAsItIs(result, cause);
        }
      } catch (RuntimeException | Error e) {
        invoker.take(index, cause);
      }
    }
    invoker.afterCall();
  }
}
