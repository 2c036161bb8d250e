package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusWindowJob;
import dev.apus.benchmarks.flink.FlinkWindowJob;
import dev.apus.benchmarks.jet.JetJobs;
import dev.apus.benchmarks.workload.WindowWorkload;
import java.nio.file.Path;
import java.util.Set;

/** The steady rate of a count and a sum per key in windows of event time. */
record WindowThroughput(
    String name, int keys, int panes, boolean combining, Set<Contender> contenders)
    implements Case {
  @Override
  public String unit() {
    return "records/s";
  }

  /** Results come in bursts, so the time is taken from the end of one window to that of another. */
  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    WindowWorkload workload = new WindowWorkload(keys, panes);
    WatchedJob job =
        WatchedJob.start(
            workload,
            switch (contender) {
              case APUS -> () -> ApusWindowJob.run(workload, combining, folder);
              case FLINK -> () -> FlinkWindowJob.run(workload, folder);
              case JET -> () -> JetJobs.runWindows(workload);
              default -> throw new IllegalArgumentException(contender.label());
            });
    job.runFor(timing.warmUp());
    long first = awaitNextWindow(job, workload);
    long began = System.nanoTime();
    job.runFor(timing.measuring());
    long records = awaitNextWindow(job, workload) - first;
    double rate = records * 1e9 / (System.nanoTime() - began);
    job.finishAndVerify();
    return rate;
  }

  private static long awaitNextWindow(WatchedJob job, WindowWorkload workload) throws Exception {
    long next =
        (workload.published() / WindowWorkload.RECORDS_PER_WINDOW + 1)
            * WindowWorkload.RECORDS_PER_WINDOW;
    job.runUntil(() -> workload.published() >= next);
    return next;
  }
}
