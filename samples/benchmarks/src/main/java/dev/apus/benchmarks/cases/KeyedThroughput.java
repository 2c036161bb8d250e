package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusKeyedJob;
import dev.apus.benchmarks.flink.FlinkKeyedJob;
import dev.apus.benchmarks.jet.JetJobs;
import dev.apus.benchmarks.workload.KeyedWorkload;
import java.nio.file.Path;
import java.util.Set;

/** The steady rate of a running count, sum and minimum per key. */
record KeyedThroughput(String name, int keys) implements Case {
  @Override
  public String unit() {
    return "records/s";
  }

  @Override
  public Set<Contender> contenders() {
    return Contender.ENGINES;
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    KeyedWorkload workload = new KeyedWorkload(keys);
    RunningJob job =
        RunningJob.start(
            workload,
            switch (contender) {
              case APUS -> () -> ApusKeyedJob.run(workload, folder);
              case FLINK -> () -> FlinkKeyedJob.run(workload, folder);
              case JET -> () -> JetJobs.runKeyed(workload);
              default -> throw new IllegalArgumentException(contender.label());
            });
    job.runFor(timing.warmUp());
    double rate = job.rateOver(timing.measuring());
    job.finishAndVerify();
    return rate;
  }
}
