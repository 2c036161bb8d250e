package dev.apus.benchmarks.apus;

import dev.apus.Pipeline;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.KeyNames;
import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.OutputTally;
import dev.apus.benchmarks.workload.Stats;
import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.ValueState;
import java.nio.file.Path;

/** {@link ApusKeyedJob} with strings for keys. */
public final class ApusNamedKeysJob {
  record NamedEvent(String key, double value) {}

  record NamedStats(String key, long count, double sum, double min) {
    void addTo(OutputTally tally) {
      tally.add(KeyNames.keyOf(key), count, sum, min);
    }
  }

  private ApusNamedKeysJob() {}

  /** Runs until the input ends. */
  public static void run(KeyedWorkload workload, Path folder) {
    Pipeline pipeline = Pipeline.named("named-keys").parallelism(Generator.PARTITIONS);
    pipeline
        .source(
            "generator",
            new ApusGeneratorSource<>(
                workload.input(),
                /* isBounded= */ true,
                Codec.ofRecord(NamedEvent.class),
                at -> new NamedEvent(KeyNames.nameOf(at.key()), at.value())))
        .keyBy(NamedEvent::key, Codec.STRING)
        .swift("stats", Codec.ofRecord(NamedStats.class), ApusNamedKeysJob::runningStats)
        .sink("digest", new ApusDigestSink<>(workload, NamedStats::addTo));
    Jobs.runToEnd(pipeline, folder);
  }

  private static Handler<NamedEvent> runningStats(
      KeyedContext<String> context, Output<NamedStats> out) {
    ValueState<Stats> state = context.register(ApusKeyedJob.STATS);
    return event -> {
      Stats stats = state.orElse(Stats.EMPTY).plus(event.value());
      state.set(stats);
      out.emit(new NamedStats(event.key(), stats.count(), stats.sum(), stats.min()));
    };
  }
}
