package dev.apus.benchmarks.apus;

import dev.apus.Backup;
import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.Received;
import dev.apus.benchmarks.workload.Blobs;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** An open engine whose job counts what its inbox is sent by key, and hands it to a subscriber. */
public final class ApusInboxJob implements AutoCloseable {
  /** A record, with the time at which it was due to be sent. */
  public record Ping(long key, long dueNanos) {}

  private static final Codec<Ping> PING = Codec.ofRecord(Ping.class);
  private static final ReducingSpec<Long> COUNT = States.reducing("count", Codec.LONG, Long::sum);

  private static final ValueSpec<byte[]> BLOB = States.value("blob", Codec.BYTES);

  private final Engine engine;
  private final Job job;
  private final Inbox<Ping> inbox;
  private final AtomicLong received = new AtomicLong();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** Begins with one of the {@link Blobs} for each of the stored keys. */
  public ApusInboxJob(Path folder, int storedKeys, Consumer<Ping> onResult) {
    Pipeline pipeline = Pipeline.named("inbox").parallelism(Generator.PARTITIONS);
    pipeline
        .inbox("pings", PING)
        .keyBy(Ping::key, Codec.LONG)
        .<Ping>swift(
            "count",
            PING,
            (context, out) -> {
              ReducingState<Long> count = context.register(COUNT);
              if (storedKeys > 0) {
                context.register(BLOB);
              }
              return ping -> {
                count.add(1L);
                out.emit(ping);
              };
            })
        .subscription("results");
    if (storedKeys > 0) {
      pipeline.initialState(
          "count",
          BLOB,
          () ->
              LongStream.range(0, storedKeys)
                  .mapToObj(key -> new KeyValue<>(key, Blobs.next(key, null))));
    }
    engine = Engine.embedded(folder);
    job = engine.start(pipeline);
    // An answer shows that the state is loaded.
    LongStream.range(0, 100)
        .forEach(key -> job.query("count", COUNT, key).toCompletableFuture().join());
    inbox = job.inbox("pings", PING);
    job.subscription("results", PING).subscribe(new Taker(onResult));
  }

  public CompletableFuture<Void> send(Ping ping) {
    return inbox.send(ping).toCompletableFuture();
  }

  public CompletableFuture<Backup> backUp(Path folder) {
    return job.backUp(folder).toCompletableFuture();
  }

  /** Checks that the state and the subscriber each have every acknowledged record once. */
  public void finishAndVerify(long acknowledged) {
    job.catchUp();
    Jobs.awaitUnbroken(job);
    ended.join();
    long counted = job.scan("count", COUNT, Codec.LONG).mapToLong(KeyValue::value).sum();
    if (counted != acknowledged || received.get() != acknowledged) {
      throw new IllegalStateException(
          "Of %d records, %d were counted and %d received."
              .formatted(acknowledged, counted, received.get()));
    }
  }

  @Override
  public void close() {
    engine.close();
  }

  private final class Taker implements Flow.Subscriber<Received<Ping>> {
    private final Consumer<Ping> onResult;

    Taker(Consumer<Ping> onResult) {
      this.onResult = onResult;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(Received<Ping> result) {
      onResult.accept(result.value());
      received.incrementAndGet();
      result.acknowledge();
    }

    @Override
    public void onError(Throwable failure) {
      ended.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
      ended.complete(null);
    }
  }
}
