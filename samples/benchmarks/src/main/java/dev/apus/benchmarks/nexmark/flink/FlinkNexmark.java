package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.flink.LocalFlink;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Query;
import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.workload.Shared;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs a query on Flink. */
public final class FlinkNexmark {
  /** At the default of 200 ms, many windows that have ended would be kept open. */
  private static final Map<String, String> OPTIONS =
      Map.of("pipeline.auto-watermark-interval", "20 ms");

  private FlinkNexmark() {}

  /** Runs until the events end. */
  public static void run(Query query, Trial trial, Path folder) throws Exception {
    StreamExecutionEnvironment flink = LocalFlink.environment(folder, OPTIONS);
    Shared<Trial> shared = Shared.of(Trial.class, trial);
    DataStream<? extends Row> rows =
        switch (query) {
          case Q0 -> FlinkBids.all(untimed(flink, shared));
          case Q1 -> FlinkBids.inEuros(untimed(flink, shared));
          case Q2 -> FlinkBids.selected(untimed(flink, shared));
          case Q3 -> FlinkLocalItems.of(untimed(flink, shared));
          case Q4 -> FlinkAveragePrices.of(untimed(flink, shared));
          case Q5 -> FlinkHotItems.of(timed(flink, shared));
          case Q7 -> FlinkHighestBids.of(timed(flink, shared));
          case Q8 -> FlinkNewSellers.of(timed(flink, shared));
          case Q11 -> FlinkSessions.of(timed(flink, shared));
        };
    rows.sinkTo(new FlinkRowSink<>(shared));
    flink.execute("nexmark");
  }

  private static DataStream<Event> untimed(StreamExecutionEnvironment flink, Shared<Trial> trial) {
    return flink.fromSource(
        new FlinkEventSource(trial, /* timed= */ false),
        WatermarkStrategy.noWatermarks(),
        "events",
        Types.POJO(Event.class));
  }

  private static DataStream<Event> timed(StreamExecutionEnvironment flink, Shared<Trial> trial) {
    return flink.fromSource(
        new FlinkEventSource(trial, /* timed= */ true),
        WatermarkStrategy.forBoundedOutOfOrderness(Rules.WATERMARK_DELAY),
        "events",
        Types.POJO(Event.class));
  }
}
