package dev.apus.benchmarks.cases;

import static dev.apus.benchmarks.cases.PacedSends.NANOS_APART;

import dev.apus.benchmarks.apus.ApusInboxJob;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * The 99th percentile of the time from a send to its committed result at a subscriber. It counts
 * from when a record was due, so a sender that is held up hides nothing.
 */
record InboxLatency(String name) implements Case {
  private static final int KEYS = 1000;

  @Override
  public String unit() {
    return "ms";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) {
    int unmeasured = (int) (timing.warmUp().toNanos() / NANOS_APART);
    long[] latencies = new long[unmeasured + (int) (timing.measuring().toNanos() / NANOS_APART)];
    AtomicLong began = new AtomicLong();
    try (ApusInboxJob job =
        new ApusInboxJob(
            folder,
            /* storedKeys= */ 0,
            ping ->
                latencies[(int) ((ping.dueNanos() - began.get()) / NANOS_APART)] =
                    System.nanoTime() - ping.dueNanos())) {
      began.set(System.nanoTime());
      PacedSends sends = new PacedSends(began.get());
      sends.run(
          latencies.length,
          number -> job.send(new ApusInboxJob.Ping(number % KEYS, sends.dueNanos(number))));
      job.finishAndVerify(latencies.length);
    }
    return p99Millis(Arrays.stream(latencies).skip(unmeasured));
  }

  static double p99Millis(LongStream nanos) {
    long[] sorted = nanos.sorted().toArray();
    return sorted[sorted.length * 99 / 100] / 1e6;
  }
}
