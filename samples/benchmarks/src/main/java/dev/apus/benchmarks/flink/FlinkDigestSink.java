package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.OutputTally;
import dev.apus.benchmarks.workload.Shared;
import java.io.Serializable;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.java.tuple.Tuple4;

/**
 * Digests outputs of key, count, sum and minimum. They count without waiting for a checkpoint,
 * which can only favour Flink: counting at commits would round its rate to whole intervals.
 */
record FlinkDigestSink<K>(Shared<KeyedWorkload> shared, Numbering<K> numbering)
    implements Sink<Tuple4<K, Long, Double, Double>> {
  static final int OUTPUTS_PER_DIGEST = 4096;

  /** Leads from a job's key back to the generator's. */
  @FunctionalInterface
  interface Numbering<K> extends Serializable {
    long numberOf(K key);
  }

  @Override
  public SinkWriter<Tuple4<K, Long, Double, Double>> createWriter(WriterInitContext context) {
    KeyedWorkload workload = shared.get();
    OutputTally tally = workload.newTally();
    return new SinkWriter<>() {
      @Override
      public void write(Tuple4<K, Long, Double, Double> stats, Context unused) {
        tally.add(numbering.numberOf(stats.f0), stats.f1, stats.f2, stats.f3);
        if (tally.outputs() == OUTPUTS_PER_DIGEST) {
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
