package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.KeyNames;
import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple4;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The running count, sum and minimum of each key. Records are tuples, Flink's fastest type. */
public final class FlinkKeyedJob {
  private FlinkKeyedJob() {}

  /** Runs until the input ends. */
  public static void run(KeyedWorkload workload, Path folder) throws Exception {
    run(workload, LocalFlink.onHeap(folder));
  }

  public static void run(KeyedWorkload workload, Path folder, Duration checkpointInterval)
      throws Exception {
    run(
        workload,
        LocalFlink.environment(
            folder,
            Map.of("execution.checkpointing.interval", checkpointInterval.toMillis() + " ms")));
  }

  /** Runs until the input ends, with strings for keys. The map is chained to the source. */
  public static void runWithNamedKeys(KeyedWorkload workload, Path folder) throws Exception {
    StreamExecutionEnvironment flink = LocalFlink.onHeap(folder);
    DataStream<Tuple2<String, Double>> events =
        FlinkGeneratorSource.untimed(flink, workload.input())
            .map(
                event -> Tuple2.of(KeyNames.nameOf(event.f0), event.f1),
                Types.TUPLE(Types.STRING, Types.DOUBLE));
    runningStats(events, Types.STRING)
        .sinkTo(new FlinkDigestSink<>(Shared.of(KeyedWorkload.class, workload), KeyNames::keyOf));
    flink.execute("named-keys");
  }

  private static void run(KeyedWorkload workload, StreamExecutionEnvironment flink)
      throws Exception {
    runningStats(FlinkGeneratorSource.untimed(flink, workload.input()), Types.LONG)
        .sinkTo(new FlinkDigestSink<>(Shared.of(KeyedWorkload.class, workload), Long::longValue));
    flink.execute("keyed");
  }

  private static <K> DataStream<Tuple4<K, Long, Double, Double>> runningStats(
      DataStream<Tuple2<K, Double>> events, TypeInformation<K> keys) {
    return events
        .keyBy(event -> event.f0, keys)
        .map(new RunningStats<>(), Types.TUPLE(keys, Types.LONG, Types.DOUBLE, Types.DOUBLE));
  }

  /** State is an array that is changed in place: unboxed, and cheap to copy and to serialize. */
  private static final class RunningStats<K>
      extends RichMapFunction<Tuple2<K, Double>, Tuple4<K, Long, Double, Double>> {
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
    public Tuple4<K, Long, Double, Double> map(Tuple2<K, Double> event) throws IOException {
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
