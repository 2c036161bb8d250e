package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusBlobJob;
import dev.apus.benchmarks.flink.FlinkBlobJob;
import dev.apus.benchmarks.workload.Blobs;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.benchmarks.workload.Sweep;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The rate of random updates to ten times as much state as Apus has heap. */
record BigState(String name) implements Case {
  private static final String KEYS_PROPERTY = "big-state.keys";
  private static final int HEAP_MIB = 256;
  private static final int FULL_KEYS = 10 * HEAP_MIB * ((1 << 20) / Blobs.BYTES);

  @Override
  public String unit() {
    return "records/s";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS, Contender.FLINK);
  }

  @Override
  public List<String> jvmFlags(Contender contender) {
    return contender == Contender.APUS
        ? List.of("-Xms" + HEAP_MIB + "m", "-Xmx" + HEAP_MIB + "m")
        : List.of();
  }

  @Override
  public Duration extraTime() {
    return Duration.ofMinutes(5);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    CountWorkload workload = new CountWorkload(Sweep.onceThenRandom(keys()));
    WatchedJob job =
        WatchedJob.start(
            workload,
            switch (contender) {
              case APUS -> () -> ApusBlobJob.run(workload, folder);
              case FLINK -> () -> FlinkBlobJob.run(workload, folder);
              default -> throw new IllegalArgumentException("Jet keeps all state on the heap.");
            });
    job.runUntil(workload::hasEveryKey);
    job.runFor(timing.warmUp());
    double rate = job.rateOver(timing.measuring());
    job.finishAndVerify();
    return rate;
  }

  /** A mistyped number must not fall back to the full size, as it would with getInteger. */
  private static int keys() {
    String keys = System.getProperty(KEYS_PROPERTY, Integer.toString(FULL_KEYS));
    if (!keys.matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(
          "%s needs a whole number above 0, not '%s'.".formatted(KEYS_PROPERTY, keys));
    }
    return Integer.parseInt(keys);
  }
}
