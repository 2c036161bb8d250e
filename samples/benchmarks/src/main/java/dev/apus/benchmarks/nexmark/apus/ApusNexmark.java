package dev.apus.benchmarks.nexmark.apus;

import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.benchmarks.apus.Jobs;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Query;
import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.nexmark.workload.RowTally;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.time.Watermarks;
import java.nio.file.Path;

/** Runs a query on Apus. */
public final class ApusNexmark {
  private ApusNexmark() {}

  /** Runs until the events end. */
  public static void run(Query query, Trial trial, Path folder) {
    Pipeline pipeline = Pipeline.named("nexmark").parallelism(Generator.PARTITIONS);
    SourceStream<Event> events =
        pipeline.source(
            "events", new ApusEventSource<>(trial, Codec.ofRecord(Event.class), () -> Event.FORM));
    DataStream<? extends Row> rows =
        switch (query) {
          case Q0 -> ApusBids.all(events);
          case Q1 -> ApusBids.inEuros(events);
          case Q2 -> ApusBids.selected(events);
          case Q3 -> ApusLocalItems.of(events);
          case Q4 -> ApusAveragePrices.of(events);
          case Q5 -> ApusHotItems.of(timed(events));
          case Q7 -> ApusHighestBids.of(pipeline, timed(events));
          case Q8 -> ApusNewSellers.of(timed(events));
          case Q11 -> ApusSessions.of(timed(events));
        };
    rows.sink("digest", new ApusRowSink<Row>(RowTally::add, trial::publish));
    Jobs.runToEnd(pipeline, folder);
  }

  private static DataStream<Event> timed(SourceStream<Event> events) {
    return events.watermarks(Watermarks.ofMillis(Event::time, Rules.WATERMARK_DELAY));
  }
}
