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
    /** The rate with one record in each batch, over few keys. */
    BATCHES,
    SILENCE_AFTER_KILL,
    SILENCE_AFTER_LEAVE
  }

  @Override
  public String unit() {
    return switch (figure) {
      case RATE -> "records/s";
      case BATCHES -> "batches/s";
      default -> "ms";
    };
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    try (ApusCluster cluster =
        figure == Figure.BATCHES
            ? new ApusCluster(100, 1)
            : new ApusCluster(KEYS, Integer.MAX_VALUE)) {
      cluster.start(nodes);
      Thread.sleep(timing.warmUp().toMillis());
      double result =
          figure == Figure.RATE || figure == Figure.BATCHES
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
