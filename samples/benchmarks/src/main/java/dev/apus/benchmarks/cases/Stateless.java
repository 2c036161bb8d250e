package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusStatelessJob;
import dev.apus.benchmarks.flink.FlinkStatelessJob;
import dev.apus.benchmarks.jet.JetJobs;
import dev.apus.benchmarks.workload.StatelessWorkload;
import java.nio.file.Path;
import java.util.Set;

/** The steady rate at which records go into a map and a filter. */
record Stateless(String name) implements Case {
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
    StatelessWorkload workload = new StatelessWorkload();
    WatchedJob job =
        WatchedJob.start(
            workload,
            switch (contender) {
              case APUS -> () -> ApusStatelessJob.run(workload, folder);
              case FLINK -> () -> FlinkStatelessJob.run(workload, folder);
              case JET -> () -> JetJobs.runStateless(workload);
              default -> throw new IllegalArgumentException(contender.label());
            });
    return job.steadyRate(timing) * StatelessWorkload.RECORDS_PER_OUTPUT;
  }
}
