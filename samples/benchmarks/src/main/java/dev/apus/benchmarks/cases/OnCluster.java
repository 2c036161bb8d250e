package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/** {@code keyed-100k} on nodes that share this machine and a PostgreSQL server. */
record OnCluster(String name, int nodes, Figure figure) implements Case {
  private static final int KEYS = 100_000;

  /** What is measured. */
  enum Figure {
    RATE,
    SILENCE_AFTER_KILL,
    SILENCE_AFTER_LEAVE
  }

  @Override
  public String unit() {
    return figure == Figure.RATE ? "records/s" : "ms";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    try (ApusCluster cluster = new ApusCluster(KEYS)) {
      cluster.start(nodes);
      Thread.sleep(timing.warmUp().toMillis());
      double result =
          figure == Figure.RATE
              ? rateOver(timing.measuring(), cluster)
              : cluster.silenceAfterEndingOldest(figure == Figure.SILENCE_AFTER_LEAVE).toMillis();
      cluster.finishAndVerify();
      return result;
    }
  }

  private static double rateOver(Duration period, ApusCluster cluster) throws InterruptedException {
    long began = System.nanoTime();
    long before = cluster.published();
    Thread.sleep(period.toMillis());
    return (cluster.published() - before) * 1e9 / (System.nanoTime() - began);
  }
}
