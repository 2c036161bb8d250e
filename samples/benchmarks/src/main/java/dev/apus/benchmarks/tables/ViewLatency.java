package dev.apus.benchmarks.tables;

import static dev.apus.benchmarks.cases.PacedSends.NANOS_APART;

import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.benchmarks.apus.Jobs;
import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.PacedSends;
import dev.apus.benchmarks.cases.Timing;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.stream.IntStream;

/**
 * The 99th percentile of the time from when a change was due to be sent until a watch of the table
 * of sums shows it, at 10,000 changes a second. Each change adds 1 to an order, so a customer's sum
 * tells how many of its changes are in.
 */
record ViewLatency(String name) implements Case {
  private static final int ORDERS = 100_000;
  private static final int CUSTOMERS = 1000;
  private static final int WATCHED_EVERY = 20;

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
    long[] seenAt = new long[unmeasured + (int) (timing.measuring().toNanos() / NANOS_APART)];
    Pipeline pipeline = Pipeline.named("view").parallelism(Generator.PARTITIONS);
    Table<Long, Long> sums =
        pipeline
            .inbox("edits", ApusTables.EDIT)
            .keyBy(Edit::id, Codec.LONG)
            .toTable("orders")
            .groupBy(Edit::parent, Codec.LONG)
            .sum("sums", Edit::amount);
    List<Watcher> watchers = new ArrayList<>();
    PacedSends sends;
    try (Engine engine = Engine.embedded(folder);
        Job job = engine.start(pipeline)) {
      for (int customer = 0; customer < CUSTOMERS; customer += WATCHED_EVERY) {
        watchers.add(new Watcher(customer, seenAt));
        sums.in(job).watch((long) customer).subscribe(watchers.get(watchers.size() - 1));
      }
      Inbox<Edit> inbox = job.inbox("edits", ApusTables.EDIT);
      sends = new PacedSends(System.nanoTime());
      sends.run(seenAt.length, number -> inbox.send(edit(number)).toCompletableFuture());
      watchers.forEach(watcher -> watcher.hasSeenAll.join());
      job.catchUp();
      Jobs.awaitUnbroken(job);
      if (sums.in(job).scan().mapToLong(KeyValue::value).sum() != seenAt.length) {
        throw new IllegalStateException("Wrong result: the sums are not those of the changes.");
      }
    }
    long[] latencies =
        IntStream.range(unmeasured, seenAt.length)
            .filter(number -> number % WATCHED_EVERY == 0)
            .mapToLong(number -> seenAt[number] - sends.dueNanos(number))
            .sorted()
            .toArray();
    System.err.printf("%s: the median is %.1f ms%n", name, latencies[latencies.length / 2] / 1e6);
    return latencies[latencies.length * 99 / 100] / 1e6;
  }

  private static Edit edit(int number) {
    return new Edit(number % ORDERS, number % CUSTOMERS, 1 + number / ORDERS);
  }

  /** Notes when each change of one customer is first seen. */
  private static final class Watcher implements Flow.Subscriber<Optional<Long>> {
    final CompletableFuture<Void> hasSeenAll = new CompletableFuture<>();
    private final long[] seenAt;
    private int next;

    Watcher(int customer, long[] seenAt) {
      this.seenAt = seenAt;
      next = customer;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Optional<Long> sum) {
      for (long now = System.nanoTime(); next / CUSTOMERS < sum.orElse(0L); next += CUSTOMERS) {
        seenAt[next] = now;
      }
      if (next >= seenAt.length) {
        hasSeenAll.complete(null);
      }
    }

    @Override
    public void onError(Throwable failure) {
      hasSeenAll.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      hasSeenAll.completeExceptionally(new IllegalStateException("The watch ended early."));
    }
  }
}
