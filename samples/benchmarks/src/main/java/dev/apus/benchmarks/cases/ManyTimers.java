package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusWindowJob;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.benchmarks.workload.Sweep;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/** The longest wait between two commits at the sink, while a timer fires for each of many keys. */
record ManyTimers(String name, int keys) implements Case {
  @Override
  public String unit() {
    return "ms";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public Duration extraTime() {
    return Duration.ofMinutes(10);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    CountWorkload workload = new CountWorkload(Sweep.rounds(keys, 1));
    WatchedJob job = WatchedJob.start(workload, () -> ApusWindowJob.runTimers(workload, folder));
    long longestNanos = 0;
    while (workload.published() < keys) {
      long seen = workload.published();
      long began = System.nanoTime();
      job.runUntil(() -> workload.published() > Math.min(seen, keys - 1));
      longestNanos = Math.max(longestNanos, System.nanoTime() - began);
    }
    job.finishAndVerify();
    return longestNanos / 1e6;
  }
}
