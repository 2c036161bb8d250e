package dev.apus.benchmarks.apus;

import dev.apus.DataStream;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.benchmarks.apus.ApusGeneratorSource.Event;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.OutputTally;
import dev.apus.benchmarks.workload.Stats;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.dashboard.Dashboard;
import dev.apus.function.Context;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.function.Processor;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;

/** The running count, sum and minimum of each key, in a Swift map. */
public final class ApusKeyedJob {
  static final ValueSpec<Stats> STATS = States.value("stats", Codec.ofRecord(Stats.class));

  private ApusKeyedJob() {}

  /** Runs until the input ends. */
  public static void run(KeyedWorkload workload, Path folder) {
    run(workload, folder, Settings.defaults());
  }

  public static void run(KeyedWorkload workload, Path folder, Settings settings) {
    Jobs.runToEnd(pipeline(workload.input(), digestInto(workload)), folder, settings);
  }

  /** Runs until the input ends, with a dashboard whose metrics are read. */
  public static void runWithMetrics(KeyedWorkload workload, Path folder)
      throws ExecutionException, InterruptedException {
    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(pipeline(workload.input(), digestInto(workload)));
      try (Dashboard dashboard = Dashboard.start(job, 0);
          Scraper scraper = new Scraper(dashboard.url())) {
        Jobs.awaitUnbroken(job);
        scraper.requireUnbroken();
      }
    }
  }

  /** Runs until the input ends, with every output stored in the journal. */
  public static void runAsTransform(KeyedWorkload workload, Path folder) {
    Pipeline pipeline = Pipeline.named("keyed").parallelism(Generator.PARTITIONS);
    pipeline
        .source("generator", ApusGeneratorSource.of(workload.input(), /* isBounded= */ true))
        .keyBy(Event::key, Codec.LONG)
        .transform("stats", Codec.ofRecord(KeyStats.class), ApusKeyedJob::runningStats)
        .sink("digest", digestInto(workload));
    Jobs.runToEnd(pipeline, folder);
  }

  /** Runs until the input ends, as a fold with no codec given. */
  public static void runAsFold(KeyedWorkload workload, Path folder) {
    Pipeline pipeline = Pipeline.named("keyed").parallelism(Generator.PARTITIONS);
    pipeline
        .source("generator", ApusGeneratorSource.of(workload.input(), /* isBounded= */ true))
        .keyBy(Event::key)
        .fold("stats", Stats.EMPTY, (stats, event) -> stats.plus(event.value()))
        .sink("digest", new ApusDigestSink<>(workload, ApusKeyedJob::addTo));
    Jobs.runToEnd(pipeline, folder);
  }

  private static void addTo(KeyValue<Long, Stats> output, OutputTally tally) {
    Stats stats = output.value();
    tally.add(output.key(), stats.count(), stats.sum(), stats.min());
  }

  /** Runs until the input ends, with a brake on the sink. */
  public static void run(KeyedWorkload workload, Path folder, Brake brake) {
    Jobs.runToEnd(pipeline(workload.input(), brake.fittedTo(digestInto(workload))), folder);
  }

  /** Runs until the input ends, with a step before and after that only hands each record on. */
  public static void runInThreeSteps(KeyedWorkload workload, Path folder, boolean swift) {
    Pipeline pipeline = Pipeline.named("three-steps").parallelism(Generator.PARTITIONS);
    DataStream<Event> events =
        pipeline.source(
            "generator", ApusGeneratorSource.of(workload.input(), /* isBounded= */ true));
    KeyedStream<Long, Event> keyed = handOn("before", events, swift).keyBy(Event::key, Codec.LONG);
    Codec<KeyStats> codec = Codec.ofRecord(KeyStats.class);
    DataStream<KeyStats> stats =
        swift
            ? keyed.swift("stats", codec, ApusKeyedJob::runningStats)
            : keyed.transform("stats", codec, ApusKeyedJob::runningStats);
    handOn("after", stats, swift).sink("digest", digestInto(workload));
    Jobs.runToEnd(pipeline, folder);
  }

  private static <T> DataStream<T> handOn(String name, DataStream<T> stream, boolean swift) {
    Processor<Context, T, T> copy = (context, out) -> out::emit;
    return swift
        ? stream.swift(name, stream.codec(), copy)
        : stream.transform(name, stream.codec(), copy);
  }

  private static ApusDigestSink<KeyStats> digestInto(KeyedWorkload workload) {
    return new ApusDigestSink<>(workload, KeyStats::addTo);
  }

  private static Pipeline pipeline(Generator input, Sink<KeyStats, ?> sink) {
    return pipeline(ApusGeneratorSource.of(input, /* isBounded= */ true), sink);
  }

  static Pipeline pipeline(ApusGeneratorSource<Event> source, Sink<KeyStats, ?> sink) {
    Pipeline pipeline = Pipeline.named("keyed").parallelism(Generator.PARTITIONS);
    pipeline
        .source("generator", source)
        .keyBy(Event::key, Codec.LONG)
        .swift("stats", Codec.ofRecord(KeyStats.class), ApusKeyedJob::runningStats)
        .sink("digest", sink);
    return pipeline;
  }

  private static Handler<Event> runningStats(KeyedContext<Long> context, Output<KeyStats> out) {
    ValueState<Stats> state = context.register(STATS);
    return event -> {
      Stats stats = state.orElse(Stats.EMPTY).plus(event.value());
      state.set(stats);
      out.emit(new KeyStats(event.key(), stats.count(), stats.sum(), stats.min()));
    };
  }
}
