package dev.apus.internal.execution.column;

import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.time.Watermarks;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Takes each record's event time into a {@link TimeColumn}. */
final class TimeLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final TimeColumn column;
  private final Watermarks<Object> strategy;

  TimeLoop(TimeColumn column, Watermarks<Object> strategy) {
    this.column = column;
    this.strategy = strategy;
  }

  @Override
  public void run(RecordColumns records, int from, int to) {
    ValueColumn values = records.values;
    long[] times = column.times;
    int i = from;
    try {
      for (; i < to; i++) {
        times[i] = strategy.timeOf(read(values, i));
      }
    } catch (RuntimeException e) {
      throw column.failure(records.causes[i], e);
    }
  }

  private static Object read(ValueColumn values, int row) {
    return LAYOUT == null ? values.get(row) : LAYOUT.unpackRow(((WordColumn) values).words, row);
  }
}
