package dev.apus.benchmarks.apus;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.benchmarks.apus.ApusGeneratorSource.Event;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import java.nio.file.Path;

/** What the jobs have in common. */
public final class Jobs {
  /** The step that holds the state in a {@link #counting} pipeline. */
  static final String STEP = "state";

  private Jobs() {}

  /** A Swift map between the two ends of a workload. */
  static Pipeline counting(
      CountWorkload workload,
      boolean isBounded,
      Processor<KeyedContext<Long>, Event, KeyCount> processor) {
    Pipeline pipeline = Pipeline.named("counting").parallelism(Generator.PARTITIONS);
    pipeline
        .source("generator", ApusGeneratorSource.of(workload.input(), isBounded))
        .keyBy(Event::key, Codec.LONG)
        .swift(STEP, Codec.ofRecord(KeyCount.class), processor)
        .sink("digest", ApusCountSink.of(workload));
    return pipeline;
  }

  public static void runToEnd(Pipeline pipeline, Path folder) {
    runToEnd(pipeline, folder, Settings.defaults());
  }

  public static void runToEnd(Pipeline pipeline, Path folder, Settings settings) {
    try (Engine engine = Engine.embedded(folder, settings)) {
      awaitUnbroken(engine.start(pipeline));
    }
  }

  /** A restart voids the run, rather than lowering its figure. */
  public static void awaitUnbroken(Job job) {
    job.await();
    int restarts = job.status().restarts();
    if (restarts > 0) {
      throw new IllegalStateException("The run is void: it had " + restarts + " restart(s).");
    }
  }
}
