package dev.apus.benchmarks.cases;

import static dev.apus.benchmarks.cases.PacedSends.NANOS_APART;

import dev.apus.Backup;
import dev.apus.benchmarks.apus.ApusInboxJob;
import dev.apus.benchmarks.workload.Blobs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/**
 * How many times longer the 99th percentile of {@link InboxLatency} is while a gigabyte of state is
 * backed up than it is before and afterwards.
 */
record BackupLatency(String name) implements Case {
  private static final int BUSY_KEYS = 1000;
  private static final int STORED_KEYS = (1 << 30) / Blobs.BYTES;
  private static final int MOST_SENDS = (int) (Duration.ofMinutes(5).toNanos() / NANOS_APART);

  @Override
  public String unit() {
    return "times";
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
  public Duration extraTime() {
    return Duration.ofMinutes(5);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    long[] latencies = new long[MOST_SENDS];
    AtomicLong began = new AtomicLong();
    int measured = sendsIn(timing.warmUp());
    int backupBegan = measured + sendsIn(timing.measuring());
    int backupEnded;
    int sent;
    Backup backup;
    try (ApusInboxJob job =
        new ApusInboxJob(
            folder.resolve("state"),
            STORED_KEYS,
            ping ->
                latencies[(int) ((ping.dueNanos() - began.get()) / NANOS_APART)] =
                    System.nanoTime() - ping.dueNanos())) {
      began.set(System.nanoTime());
      PacedSends sends = new PacedSends(began.get());
      IntFunction<CompletableFuture<Void>> send =
          number -> job.send(new ApusInboxJob.Ping(number % BUSY_KEYS, sends.dueNanos(number)));
      sends.run(0, number -> number < backupBegan, send);
      CompletableFuture<Backup> making = job.backUp(folder.resolve("backups"));
      backupEnded = sends.run(backupBegan, number -> !making.isDone(), send);
      int end = backupEnded + sendsIn(timing.measuring());
      sent = sends.run(backupEnded, number -> number < end, send);
      job.finishAndVerify(sent);
      backup = making.join();
    }
    double during = InboxLatency.p99Millis(Arrays.stream(latencies, backupBegan, backupEnded));
    double otherwise =
        InboxLatency.p99Millis(
            LongStream.concat(
                Arrays.stream(latencies, measured, backupBegan),
                Arrays.stream(latencies, backupEnded, sent)));
    System.err.printf(
        "A backup of %d MiB took %.1f s. The 99th percentile was %.1f ms then, and %.1f ms otherwise.%n",
        Files.size(backup.file()) >> 20,
        (backupEnded - backupBegan) * NANOS_APART / 1e9,
        during,
        otherwise);
    return during / otherwise;
  }

  private static int sendsIn(Duration time) {
    return (int) (time.toNanos() / NANOS_APART);
  }
}
