package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.Blobs;
import dev.apus.benchmarks.workload.CountTally;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.benchmarks.workload.CountedOutputs;
import dev.apus.benchmarks.workload.Shared;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads, checks and replaces one of the {@link Blobs} for each record, on RocksDB. */
public final class FlinkBlobJob {
  /** Few, so that a rate of thousands a second is not rounded much. */
  private static final int OUTPUTS_PER_DIGEST = 64;

  private FlinkBlobJob() {}

  /** Runs until the input ends. */
  public static void run(CountWorkload workload, Path folder) throws Exception {
    StreamExecutionEnvironment flink = LocalFlink.onRocksDb(folder);
    FlinkGeneratorSource.untimed(flink, workload.input())
        .keyBy(event -> event.f0, Types.LONG)
        .map(new Replace())
        .sinkTo(
            new FlinkCountSink<Long>(
                Shared.of(CountedOutputs.class, workload), CountTally::add, OUTPUTS_PER_DIGEST));
    flink.execute("blobs");
  }

  private static final class Replace
      extends RichMapFunction<Tuple2<Long, Double>, Tuple2<Long, Long>> {
    @SuppressWarnings("NullAway.Init") // Flink calls open first.
    private transient ValueState<byte[]> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("blob", byte[].class));
    }

    @Override
    public Tuple2<Long, Long> map(Tuple2<Long, Double> event) throws IOException {
      byte[] blob = Blobs.next(event.f0, state.value());
      state.update(blob);
      return Tuple2.of(event.f0, Blobs.count(blob));
    }
  }
}
