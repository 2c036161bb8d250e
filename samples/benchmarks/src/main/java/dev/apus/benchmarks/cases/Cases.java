package dev.apus.benchmarks.cases;

import java.util.List;

/** The catalogue of cases. */
public final class Cases {
  private Cases() {}

  public static List<Case> all() {
    return List.of(
        new KeyedThroughput("keyed-1k", 1_000),
        new KeyedThroughput("keyed-100k", 100_000),
        new SlowSink("slow-sink", 100_000));
  }
}
