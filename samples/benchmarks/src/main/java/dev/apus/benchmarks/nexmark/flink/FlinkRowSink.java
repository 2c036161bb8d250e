package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.nexmark.workload.RowTally;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.workload.Shared;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Digests rows. The last ones count at the end of the input, without waiting for a checkpoint. */
record FlinkRowSink<T extends Row>(Shared<Trial> shared) implements Sink<T> {
  @Override
  public SinkWriter<T> createWriter(WriterInitContext context) {
    Trial trial = shared.get();
    RowTally tally = new RowTally();
    return new SinkWriter<>() {
      @Override
      public void write(T row, Context unused) {
        tally.add(row);
      }

      @Override
      public void flush(boolean endOfInput) {
        trial.publish(tally.take());
      }

      @Override
      public void close() {}
    };
  }
}
