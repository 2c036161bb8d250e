package dev.apus.internal.execution.step;

import dev.apus.connector.SinkWriter;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.execution.column.Loop;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.ValueColumn;
import dev.apus.internal.execution.column.WordColumn;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Gives a sink's writer each record, in the order in which they are. */
final class WriterLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final SinkCalls sink;
  private final SinkWriter<Object, Object> writer;

  WriterLoop(SinkCalls sink, SinkWriter<Object, Object> writer) {
    this.sink = sink;
    this.writer = writer;
  }

  @Override
  public void run(RecordColumns records, int from, int to) throws Exception {
    SinkCalls calls = sink;
    SinkWriter<Object, Object> target = writer;
    ValueColumn values = records.values;
    for (int row = from; row < to; row++) {
      target.write(calls.begin(row, read(values, row)));
      calls.end();
    }
  }

  private static Object read(ValueColumn values, int row) {
    return LAYOUT == null ? values.get(row) : LAYOUT.unpackRow(((WordColumn) values).words, row);
  }
}
