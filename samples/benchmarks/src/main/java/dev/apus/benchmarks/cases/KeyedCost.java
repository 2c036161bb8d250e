package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.workload.KeyedWorkload;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What the keyed job asks of memory, and how it does on a JVM that nobody has tuned. */
record KeyedCost(String name, int keys, Figure figure) implements Case {
  enum Figure {
    RATE_ON_G1("records/s"),
    ALLOCATED("bytes per record"),
    PEAK_RESIDENT("MiB");

    private final String unit;

    Figure(String unit) {
      this.unit = unit;
    }
  }

  @Override
  public String unit() {
    return figure.unit;
  }

  @Override
  public Set<Contender> contenders() {
    return Contender.ENGINES;
  }

  /** With a heap of fixed size, resident memory would only show that size. */
  @Override
  public boolean tunesJvm() {
    return figure == Figure.ALLOCATED;
  }

  /** A small machine would choose another collector. */
  @Override
  public List<String> jvmFlags(Contender contender) {
    return tunesJvm() ? List.of() : List.of("-XX:+UseG1GC");
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    KeyedWorkload workload = new KeyedWorkload(keys);
    WatchedJob job = KeyedJob.PLAIN.start(contender, workload, folder);
    job.runFor(timing.warmUp());
    Allocations allocations = Allocations.fromNow();
    long before = workload.published();
    double rate = job.rateOver(timing.measuring());
    double result =
        switch (figure) {
          case RATE_ON_G1 -> rate;
          case ALLOCATED -> (double) allocations.bytes() / (workload.published() - before);
          case PEAK_RESIDENT -> Sizes.peakResidentBytes() / Sizes.MIB;
        };
    job.finishAndVerify();
    return result;
  }
}
