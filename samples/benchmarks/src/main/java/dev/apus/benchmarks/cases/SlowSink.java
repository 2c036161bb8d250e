package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusKeyedJob;
import dev.apus.benchmarks.apus.Brake;
import dev.apus.benchmarks.workload.KeyedWorkload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * The peak live heap of the keyed job under back pressure. The job warms up at full speed, and its
 * sink is then held to a hundredth of that, so the case is as hard on any machine.
 */
record SlowSink(String name, int keys) implements Case {
  private static final int SLOWDOWN = 100;
  private static final int HEAP_SAMPLES = 10;

  @Override
  public String unit() {
    return "MiB";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public List<String> jvmFlags(Contender contender) {
    return List.of("-Xms256m", "-Xmx256m");
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    KeyedWorkload workload = new KeyedWorkload(keys);
    Brake brake = new Brake();
    WatchedJob job = WatchedJob.start(workload, () -> ApusKeyedJob.run(workload, folder, brake));
    brake.limitTo(job.rateOver(timing.warmUp()) / SLOWDOWN);
    Duration betweenSamples = timing.measuring().dividedBy(HEAP_SAMPLES);
    long peak = 0;
    for (int sample = 0; sample < HEAP_SAMPLES; sample++) {
      job.runFor(betweenSamples);
      peak = Math.max(peak, Sizes.liveHeapBytes());
    }
    brake.release();
    job.finishAndVerify();
    return peak / Sizes.MIB;
  }
}
