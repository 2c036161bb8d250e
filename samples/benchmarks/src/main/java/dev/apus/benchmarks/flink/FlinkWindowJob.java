package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.Input;
import dev.apus.benchmarks.workload.Shared;
import dev.apus.benchmarks.workload.WindowTally;
import dev.apus.benchmarks.workload.WindowWorkload;
import dev.apus.function.Context;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple4;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Each key's count and sum in tumbling windows, in an array that is changed in place. */
public final class FlinkWindowJob {
  private FlinkWindowJob() {}

  /** Runs until the input ends. */
  public static void run(WindowWorkload workload, Path folder) throws Exception {
    StreamExecutionEnvironment flink = LocalFlink.onHeap(folder);
    FlinkGeneratorSource source =
        new FlinkGeneratorSource(Shared.of(Input.class, workload.input()), /* timed= */ true);
    flink
        .fromSource(
            source,
            WatermarkStrategy.forMonotonousTimestamps(),
            "generator",
            FlinkGeneratorSource.EVENTS)
        .keyBy(event -> event.f0, Types.LONG)
        .window(TumblingEventTimeWindows.of(Duration.ofMillis(WindowWorkload.SIZE_MILLIS)))
        .aggregate(new CountAndSum(), new WithKeyAndEnd())
        .sinkTo(new WindowSink(Shared.of(WindowWorkload.class, workload)));
    flink.execute("windows");
  }

  private static final class CountAndSum
      implements AggregateFunction<Tuple2<Long, Double>, double[], double[]> {
    @Override
    public double[] createAccumulator() {
      return new double[2];
    }

    @Override
    public double[] add(Tuple2<Long, Double> event, double[] total) {
      total[0]++;
      total[1] += event.f1;
      return total;
    }

    @Override
    public double[] merge(double[] a, double[] b) {
      return new double[] {a[0] + b[0], a[1] + b[1]};
    }

    @Override
    public double[] getResult(double[] total) {
      return total;
    }
  }

  private static final class WithKeyAndEnd
      implements WindowFunction<double[], Tuple4<Long, Long, Long, Double>, Long, TimeWindow> {
    @Override
    public void apply(
        Long key,
        TimeWindow window,
        Iterable<double[]> totals,
        Collector<Tuple4<Long, Long, Long, Double>> out) {
      totals.forEach(
          total -> out.collect(Tuple4.of(key, window.getEnd(), (long) total[0], total[1])));
    }
  }

  /** Results count when the watermark follows them, without waiting for a checkpoint. */
  private record WindowSink(Shared<WindowWorkload> shared)
      implements Sink<Tuple4<Long, Long, Long, Double>> {
    @Override
    public SinkWriter<Tuple4<Long, Long, Long, Double>> createWriter(WriterInitContext context) {
      WindowWorkload workload = shared.get();
      WindowTally tally = new WindowTally();
      return new SinkWriter<>() {
        @Override
        public void write(Tuple4<Long, Long, Long, Double> result, Context unused) {
          tally.add(result.f0, result.f1, result.f2, result.f3);
        }

        @Override
        public void writeWatermark(Watermark watermark) {
          flush(/* endOfInput= */ false);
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
}
