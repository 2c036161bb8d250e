package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.CountedOutputs;
import dev.apus.benchmarks.workload.Shared;
import dev.apus.benchmarks.workload.StatelessWorkload;
import java.nio.file.Path;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A map and a filter, which Flink chains with the source and the sink. */
public final class FlinkStatelessJob {
  private FlinkStatelessJob() {}

  /** Runs until the input ends. */
  public static void run(StatelessWorkload workload, Path folder) throws Exception {
    StreamExecutionEnvironment flink = LocalFlink.onHeap(folder);
    FlinkGeneratorSource.untimed(flink, workload.input())
        .map(
            event -> Tuple2.of(event.f0, StatelessWorkload.convert(event.f1)),
            FlinkGeneratorSource.EVENTS)
        .filter(event -> StatelessWorkload.keeps(event.f0))
        .sinkTo(
            new FlinkCountSink<Double>(
                Shared.of(CountedOutputs.class, workload),
                StatelessWorkload::add,
                FlinkDigestSink.OUTPUTS_PER_DIGEST));
    flink.execute("stateless");
  }
}
