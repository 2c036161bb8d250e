package dev.apus.benchmarks.apus;

import dev.apus.Pipeline;
import dev.apus.benchmarks.apus.ApusGeneratorSource.Event;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.StatelessWorkload;
import java.nio.file.Path;

/** A map and a filter. */
public final class ApusStatelessJob {
  private ApusStatelessJob() {}

  /** Runs until the input ends. */
  public static void run(StatelessWorkload workload, Path folder) {
    Pipeline pipeline = Pipeline.named("stateless").parallelism(Generator.PARTITIONS);
    ApusGeneratorSource<Event> source =
        ApusGeneratorSource.of(workload.input(), /* isBounded= */ true);
    pipeline
        .source("generator", source)
        .map(
            "convert",
            source.codec(),
            event -> new Event(event.key(), StatelessWorkload.convert(event.value())))
        .filter("keep", event -> StatelessWorkload.keeps(event.key()))
        .sink(
            "digest",
            new ApusCountSink<Event>(
                workload,
                (tally, event) -> StatelessWorkload.add(tally, event.key(), event.value())));
    Jobs.runToEnd(pipeline, folder);
  }
}
