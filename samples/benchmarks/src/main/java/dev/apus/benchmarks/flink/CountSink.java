package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.CountTally;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.benchmarks.workload.Shared;
import dev.apus.function.Context;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.java.tuple.Tuple2;

/** Does for outputs of a key and a count what {@link DigestSink} does for running statistics. */
record CountSink(Shared<CountWorkload> shared) implements Sink<Tuple2<Long, Long>> {
  /** Few, so that a rate of thousands a second is not rounded much. */
  private static final int OUTPUTS_PER_DIGEST = 64;

  @Override
  public SinkWriter<Tuple2<Long, Long>> createWriter(WriterInitContext context) {
    CountWorkload workload = shared.get();
    CountTally tally = new CountTally();
    return new SinkWriter<>() {
      @Override
      public void write(Tuple2<Long, Long> output, Context unused) {
        tally.add(output.f0, output.f1);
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
