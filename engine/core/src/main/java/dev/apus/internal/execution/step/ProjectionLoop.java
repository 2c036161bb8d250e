package dev.apus.internal.execution.step;

import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.execution.column.Loop;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.column.ValueColumn;
import dev.apus.internal.execution.column.WordColumn;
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
    Class<?> only = step.only();
    PortOutput out = (PortOutput) step.out();
    RecordMetadata metadata = invoker.context.work.causes;
    long now = invoker.context.now();
    ValueColumn values = records.values;
    int[] causes = records.causes;
    for (int index = from; index < to; index++) {
      Object record = read(values, index);
      // A projection that could return null for this would have to allocate each of its results.
      if (only != Object.class && only != record.getClass()) {
        continue;
      }
      int cause = causes[index];
      try {
        Object result = projection.project(record, metadata.time(cause), now);
        if (result != null && out.records.holdsObjects()) {
          out.records.addObject(result, cause);
        } else if (result != null) {
          out.addAsItIs(result, cause);
        }
      } catch (RuntimeException | Error e) {
        invoker.take(index, cause);
      }
    }
    invoker.afterCall();
  }

  private static Object read(ValueColumn values, int row) {
    return LAYOUT == null ? values.get(row) : LAYOUT.unpackRow(((WordColumn) values).words, row);
  }
}
