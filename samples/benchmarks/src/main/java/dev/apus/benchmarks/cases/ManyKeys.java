package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusCounterJob;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Set;

/** What it costs to give each of many keys a count, and to drain. */
record ManyKeys(String name, int keys, Cost cost) implements Case {
  /** Loading and compiling would otherwise pad the smaller case, and hide faster growth. */
  private static final int WARM_UP_KEYS = 1_000_000;

  /** A scan of keys that have spilled to disk would add much to the length of a run. */
  private static final int SAMPLED_KEYS = 200;

  enum Cost {
    TIME,
    HEAP
  }

  @Override
  public String unit() {
    return cost == Cost.TIME ? "ms" : "MiB";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    return switch (cost) {
      case TIME -> millis(folder);
      case HEAP -> heapMib(folder);
    };
  }

  private double millis(Path folder) {
    ApusCounterJob.fill(folder.resolve("warm-up"), WARM_UP_KEYS, 1);
    ManagementFactory.getMemoryMXBean().gc();
    long began = System.nanoTime();
    try (ApusCounterJob job = new ApusCounterJob(folder.resolve("measured"), keys, 1)) {
      job.readAllAndDrain();
      long nanos = System.nanoTime() - began;
      verify(job);
      return nanos / 1e6;
    }
  }

  private double heapMib(Path folder) {
    long before = Sizes.liveHeapBytes();
    try (ApusCounterJob job = new ApusCounterJob(folder, keys, 1)) {
      job.readAllAndDrain();
      long bytes = Sizes.liveHeapBytes() - before;
      verify(job);
      return bytes / Sizes.MIB;
    }
  }

  private void verify(ApusCounterJob job) {
    job.verifyOutputs();
    for (long sample = 0; sample < SAMPLED_KEYS; sample++) {
      job.verifyKey(sample * (keys - 1) / (SAMPLED_KEYS - 1));
    }
  }
}
