package dev.apus.internal.execution.step;

import dev.apus.function.Message;
import dev.apus.function.Output;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.execution.column.Loop;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.ValueColumn;
import dev.apus.internal.execution.column.WordColumn;
import dev.apus.internal.model.graph.FlatMapping;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link FlatMapping} step, with no bookkeeping for each call. It is the function's output,
 * and leaves all but a plain emission to the step's own.
 */
final class FlatMapLoop implements Loop, Output<Object> {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final StepInvoker invoker;
  private final BiConsumer<Object, Output<Object>> function;
  private final PortOutput port;
  private final RecordColumns emitted;

  private int index;
  private int cause;

  /** How far the output may grow in this call. It is 0 outside the loop. */
  private int limit;

  FlatMapLoop(StepInvoker invoker, FlatMapping<Object, Object> step) {
    this.invoker = invoker;
    function = step.function();
    port = (PortOutput) step.out();
    emitted = port.records;
  }

  @Override
  public void run(RecordColumns records, int from, int to) {
    StepInvoker calls = invoker;
    ValueColumn values = records.values;
    int[] causes = records.causes;
    try {
      for (int row = from; row < to; row++) {
        int start = emitted.size;
        index = row;
        cause = causes[row];
        limit = start + PortOutput.MAX_PER_CALL;
        try {
          function.accept(read(values, row), this);
        } catch (Exception | Error e) {
          emitted.truncate(start);
          calls.beginCall(row, causes[row]);
          calls.recoverRecord(row, e);
        }
        calls.afterCall();
      }
    } finally {
      limit = 0;
    }
  }

  @Override
  public void emit(Object value) {
    if (emitted.size < limit) {
      port.addAsItIs(value, cause);
    } else {
      inCall().emit(value);
    }
  }

  @Override
  public void emitAt(long eventTime, Object value) {
    inCall().emitAt(eventTime, value);
  }

  @Override
  public void emitFrom(Message<?> parent, Object value) {
    inCall().emitFrom(parent, value);
  }

  @Override
  public void emitFrom(List<? extends Message<?>> parents, Object value) {
    inCall().emitFrom(parents, value);
  }

  private PortOutput inCall() {
    if (limit > 0) {
      if (emitted.size >= limit) {
        throw port.tooMany();
      }
      invoker.beginCall(index, cause);
    }
    return port;
  }

  private static Object read(ValueColumn values, int row) {
    return LAYOUT == null ? values.get(row) : LAYOUT.unpackRow(((WordColumn) values).words, row);
  }
}
