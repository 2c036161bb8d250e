package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusAppendJob;
import dev.apus.benchmarks.workload.CountWorkload;
import java.nio.file.Path;
import java.util.Set;

/**
 * The rate of appends to lists of a mean length. A list is emptied at twice that length, since no
 * list that is appended to at full speed would otherwise stay short.
 */
record Append(String name, int lists, int meanLength) implements Case {
  @Override
  public String unit() {
    return "appends/s";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    ApusAppendJob appends = new ApusAppendJob(lists, 2 * meanLength);
    CountWorkload workload = appends.workload();
    WatchedJob job = WatchedJob.start(workload, () -> appends.run(folder));
    job.runFor(timing.warmUp());
    // Slow appends must not be measured on lists that have yet to grow.
    job.runUntil(() -> workload.published() >= (long) lists * meanLength);
    double rate = job.rateOver(timing.measuring());
    job.finishAndVerify();
    return rate;
  }
}
