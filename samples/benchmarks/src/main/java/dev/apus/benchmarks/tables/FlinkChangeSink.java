package dev.apus.benchmarks.tables;

import dev.apus.benchmarks.workload.FlinkDigestSink;
import dev.apus.benchmarks.workload.Shared;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/**
 * Digests changes. The last ones count at the end of the input, without waiting for a checkpoint.
 */
record FlinkChangeSink(Shared<TableTrial> shared) implements FlinkDigestSink {
  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    TableTrial trial = shared.get();
    return new SinkWriter<>() {
      private long difference;

      @Override
      public void write(RowData row, SinkWriter.Context unused) {
        long hash = TableQuery.hashOf(row.getLong(0), row.getLong(1), row.getLong(2));
        boolean adds =
            row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER;
        difference += adds ? hash : -hash;
      }

      @Override
      public void flush(boolean endOfInput) {
        trial.publish(difference);
        difference = 0;
      }

      @Override
      public void close() {}
    };
  }
}
