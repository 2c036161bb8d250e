package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.Shared;
import dev.apus.benchmarks.workload.TimedWorkload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A running count per key and a two-phase sink, tuned to commit soon. */
public final class FlinkTimedJob {
  private static final Map<String, String> SOON =
      Map.of(
          // The shortest that Flink allows.
          "execution.checkpointing.interval", "10 ms", "execution.buffer-timeout.interval", "1 ms");

  private static final Map<String, String> RESTART_AT_ONCE =
      Map.of(
          "restart-strategy.type", "fixed-delay",
          "restart-strategy.fixed-delay.delay", "0 ms",
          "restart-strategy.fixed-delay.attempts", Integer.toString(Integer.MAX_VALUE));

  private FlinkTimedJob() {}

  /** Runs until the input ends. */
  public static void run(TimedWorkload workload, Path folder) throws Exception {
    Map<String, String> options = new HashMap<>(SOON);
    if (workload.hasFaults()) {
      options.putAll(RESTART_AT_ONCE);
    }
    StreamExecutionEnvironment flink = LocalFlink.environment(folder, options);
    FlinkGeneratorSource.untimed(flink, workload.input())
        .keyBy(event -> event.f0, Types.LONG)
        .map(new RunningCount())
        .sinkTo(new TransactionSink(Shared.of(TimedWorkload.class, workload)));
    flink.execute("timed");
  }

  private static final class RunningCount
      extends RichMapFunction<Tuple2<Long, Double>, Tuple3<Long, Long, Long>> {
    @SuppressWarnings("NullAway.Init") // Flink calls open first.
    private transient ValueState<Long> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("count", Types.LONG));
    }

    @Override
    public Tuple3<Long, Long, Long> map(Tuple2<Long, Double> event) throws IOException {
      Long before = state.value();
      Long count = before == null ? 1 : before + 1;
      state.update(count);
      return Tuple3.of(event.f0, count, event.f1.longValue());
    }
  }
}
