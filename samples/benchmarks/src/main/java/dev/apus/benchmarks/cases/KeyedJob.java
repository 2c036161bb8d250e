package dev.apus.benchmarks.cases;

import dev.apus.Settings;
import dev.apus.benchmarks.apus.ApusKeyedJob;
import dev.apus.benchmarks.apus.ApusNamedKeysJob;
import dev.apus.benchmarks.flink.FlinkKeyedJob;
import dev.apus.benchmarks.jet.JetJobs;
import dev.apus.benchmarks.loop.LoopJob;
import dev.apus.benchmarks.workload.KeyedWorkload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** One form of the running count, sum and minimum per key, on each engine that has it. */
record KeyedJob(Map<Contender, Runner> runners) {
  static final KeyedJob PLAIN =
      new KeyedJob(
          Map.of(
              Contender.APUS,
              ApusKeyedJob::run,
              Contender.FLINK,
              FlinkKeyedJob::run,
              Contender.JET,
              (workload, folder) -> JetJobs.runKeyed(workload),
              Contender.LOOP,
              (workload, folder) -> LoopJob.run(workload)));

  static final KeyedJob STRING_KEYS =
      new KeyedJob(
          Map.of(
              Contender.APUS, ApusNamedKeysJob::run,
              Contender.FLINK, FlinkKeyedJob::runWithNamedKeys,
              Contender.JET, (workload, folder) -> JetJobs.runWithNamedKeys(workload)));

  /** Flink's checkpoints are as frequent as Apus's commits are at the least. */
  static final KeyedJob TRANSFORM =
      new KeyedJob(
          Map.of(
              Contender.APUS,
              ApusKeyedJob::runAsTransform,
              Contender.FLINK,
              (workload, folder) -> FlinkKeyedJob.run(workload, folder, Duration.ofMillis(100))));

  static final KeyedJob FOLD = new KeyedJob(Map.of(Contender.APUS, ApusKeyedJob::runAsFold));

  static final KeyedJob WITH_METRICS =
      new KeyedJob(Map.of(Contender.APUS, ApusKeyedJob::runWithMetrics));

  /** Runs a job until its input ends. */
  @FunctionalInterface
  interface Runner {
    void run(KeyedWorkload workload, Path folder) throws Exception;
  }

  static KeyedJob withLiveKeys(int limit) {
    Settings settings = Settings.defaults().withLiveKeys(limit);
    return new KeyedJob(
        Map.of(Contender.APUS, (workload, folder) -> ApusKeyedJob.run(workload, folder, settings)));
  }

  WatchedJob start(Contender contender, KeyedWorkload workload, Path folder) throws Exception {
    Runner runner = runners.get(contender);
    if (runner == null) {
      throw new IllegalArgumentException(contender.label());
    }
    return WatchedJob.start(workload, () -> runner.run(workload, folder));
  }
}
