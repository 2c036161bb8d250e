package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusInboxJob;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The 99th percentile of the time from a send to its committed result at a subscriber. It counts
 * from when a record was due, so a sender that is held up hides nothing.
 */
record InboxLatency(String name) implements Case {
  private static final long NANOS_APART = 100_000;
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
            ping ->
                latencies[(int) ((ping.dueNanos() - began.get()) / NANOS_APART)] =
                    System.nanoTime() - ping.dueNanos())) {
      began.set(System.nanoTime());
      List<CompletableFuture<Void>> sent = new ArrayList<>(latencies.length);
      for (int number = 0; number < latencies.length; number++) {
        long due = began.get() + number * NANOS_APART;
        while (System.nanoTime() - due < 0) {
          LockSupport.parkNanos(due - System.nanoTime());
        }
        sent.add(job.send(new ApusInboxJob.Ping(number % KEYS, due)));
      }
      sent.forEach(CompletableFuture::join);
      job.finishAndVerify(latencies.length);
    }
    long[] measured = Arrays.stream(latencies).skip(unmeasured).sorted().toArray();
    return measured[measured.length * 99 / 100] / 1e6;
  }
}
