package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.CountTally;
import dev.apus.benchmarks.workload.CountedOutputs;
import dev.apus.benchmarks.workload.Shared;
import java.io.Serializable;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.java.tuple.Tuple2;

/**
 * Does for outputs of a key and a count what {@link FlinkDigestSink} does for running statistics.
 */
record FlinkCountSink<V>(Shared<CountedOutputs> shared, Adder<V> adder, int outputsPerDigest)
    implements Sink<Tuple2<Long, V>> {
  @FunctionalInterface
  interface Adder<V> extends Serializable {
    void add(CountTally tally, long key, V value);
  }

  @Override
  public SinkWriter<Tuple2<Long, V>> createWriter(WriterInitContext context) {
    CountedOutputs workload = shared.get();
    CountTally tally = new CountTally();
    return new SinkWriter<>() {
      @Override
      public void write(Tuple2<Long, V> output, Context unused) {
        adder.add(tally, output.f0, output.f1);
        if (tally.outputs() == outputsPerDigest) {
          workload.publish(tally.take());
        }
      }

      @Override
      public void flush(boolean endOfInput) {
        workload.publish(tally.take());
      }

      @Override
      public void close() {}
    };
  }
}
