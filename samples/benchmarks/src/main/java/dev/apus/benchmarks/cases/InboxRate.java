package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusInboxJob;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The records that an inbox acknowledges per second, from senders that each have many under way.
 */
record InboxRate(String name) implements Case {
  private static final int SENDERS = 8;
  private static final int UNDER_WAY = 256;
  private static final int KEYS = 1000;

  @Override
  public String unit() {
    return "records/s";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    AtomicLong acknowledged = new AtomicLong();
    AtomicBoolean stopped = new AtomicBoolean();
    ExecutorService threads = Executors.newFixedThreadPool(SENDERS);
    try (ApusInboxJob job = new ApusInboxJob(folder, /* storedKeys= */ 0, result -> {})) {
      List<CompletableFuture<Void>> senders =
          Stream.generate(
                  () -> CompletableFuture.runAsync(() -> send(job, acknowledged, stopped), threads))
              .limit(SENDERS)
              .toList();
      Thread.sleep(timing.warmUp().toMillis());
      long before = acknowledged.get();
      long began = System.nanoTime();
      Thread.sleep(timing.measuring().toMillis());
      double rate = (acknowledged.get() - before) * 1e9 / (System.nanoTime() - began);
      stopped.set(true);
      senders.forEach(CompletableFuture::join);
      job.finishAndVerify(acknowledged.get());
      return rate;
    } finally {
      threads.shutdown();
    }
  }

  private static void send(ApusInboxJob job, AtomicLong acknowledged, AtomicBoolean stopped) {
    for (long next = 0; !stopped.get(); next += UNDER_WAY) {
      LongStream.range(next, next + UNDER_WAY)
          .mapToObj(number -> job.send(new ApusInboxJob.Ping(number % KEYS, number)))
          .toList()
          .forEach(CompletableFuture::join);
      acknowledged.addAndGet(UNDER_WAY);
    }
  }
}
