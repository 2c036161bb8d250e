package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusQueriedJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/** The median time of a query of a key with no uncommitted change, while other keys change. */
record QueryLatency(String name, int recordsPerSecond) implements Case {
  /** Queries that followed each other at once would always find the engine's threads awake. */
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  @Override
  public String unit() {
    return "microseconds";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) {
    try (ApusQueriedJob job = new ApusQueriedJob(folder, recordsPerSecond)) {
      sortedNanos(job, timing.warmUp());
      long[] nanos = sortedNanos(job, timing.measuring());
      job.drainAndVerify();
      return nanos[nanos.length / 2] / 1e3;
    }
  }

  private static long[] sortedNanos(ApusQueriedJob job, Duration period) {
    LongStream.Builder nanos = LongStream.builder();
    long end = System.nanoTime() + period.toNanos();
    do {
      LockSupport.parkNanos(PAUSE_NANOS);
      long began = System.nanoTime();
      job.queryQuietKey();
      nanos.add(System.nanoTime() - began);
    } while (System.nanoTime() - end < 0);
    return nanos.build().sorted().toArray();
  }
}
