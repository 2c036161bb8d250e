package dev.apus.internal.step;

import dev.apus.connector.SinkWriter;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** One of the {@link Loops}: gives a sink's writer each record. */
final class WriterLoop implements SinkCalls.Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  @Override
  public void writeEach(SinkCalls calls, SinkWriter<Object, Object> writer, Records records)
      throws Exception {
    ValueColumn values = records.values;
    for (int row = 0, size = records.size; row < size; row++) {
      writer.write(calls.begin(row, Loops.read(LAYOUT, values, row)));
      calls.end();
    }
  }
}
