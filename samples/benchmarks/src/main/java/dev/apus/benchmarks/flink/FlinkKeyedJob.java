package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.Input;
import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.Shared;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple4;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The running count, sum and minimum of each key. Records are tuples, Flink's fastest type. */
public final class FlinkKeyedJob {
  private FlinkKeyedJob() {}

  /** Runs until the input ends. */
  public static void run(KeyedWorkload workload, Path folder) throws Exception {
    StreamExecutionEnvironment flink = LocalFlink.onHeap(folder);
    GeneratorSource source =
        new GeneratorSource(Shared.of(Input.class, workload.input()), /* timed= */ false);
    flink
        .fromSource(source, WatermarkStrategy.noWatermarks(), "generator", GeneratorSource.EVENTS)
        .keyBy(event -> event.f0, Types.LONG)
        .map(new RunningStats())
        .sinkTo(new DigestSink(Shared.of(KeyedWorkload.class, workload)));
    flink.execute("keyed");
  }

  /** State is an array that is changed in place: unboxed, and cheap to copy and to serialize. */
  private static final class RunningStats
      extends RichMapFunction<Tuple2<Long, Double>, Tuple4<Long, Long, Double, Double>> {
    private static final int COUNT = 0;
    private static final int SUM = 1;
    private static final int MIN = 2;

    @SuppressWarnings("NullAway.Init") // Flink calls open first.
    private transient ValueState<double[]> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("stats", double[].class));
    }

    @Override
    public Tuple4<Long, Long, Double, Double> map(Tuple2<Long, Double> event) throws IOException {
      double[] stats = state.value();
      if (stats == null) {
        stats = new double[] {0, 0, Double.POSITIVE_INFINITY};
      }
      stats[COUNT]++;
      stats[SUM] += event.f1;
      stats[MIN] = Math.min(stats[MIN], event.f1);
      state.update(stats);
      return Tuple4.of(event.f0, (long) stats[COUNT], stats[SUM], stats[MIN]);
    }
  }
}
