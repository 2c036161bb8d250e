package dev.apus.benchmarks.apus;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.state.ReducingSpec;
import dev.apus.state.States;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** An open job that gives each quiet key one record, and then counts a steady flow on others. */
public final class ApusQueriedJob implements AutoCloseable {
  private static final ReducingSpec<Long> COUNT = States.reducing("count", Codec.LONG, Long::sum);
  private static final int QUIET_KEYS = 1000;
  private static final int BUSY_KEYS = 1000;
  private static final double LEAST_SHARE_TAKEN = 0.95;

  private final AtomicLong published = new AtomicLong();
  private final Engine engine;
  private final Paced source;
  private final Job job;
  private long queries;

  /** Returns when the quiet keys have their state. */
  public ApusQueriedJob(Path folder, int recordsPerSecond) {
    engine = Engine.embedded(folder);
    source = new Paced(System.nanoTime(), recordsPerSecond);
    Pipeline pipeline = Pipeline.named("queried").parallelism(Generator.PARTITIONS);
    var counts = pipeline.source("paced", source).keyBy(key -> key, Codec.LONG).count(Jobs.STEP);
    counts.sink(
        "tally",
        Sinks.delivering(counts.codec(), given -> published.addAndGet(given.records().size())));
    job = engine.start(pipeline);
    for (long key = 0; key < QUIET_KEYS; key++) {
      while (countOf(key) == 0) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      }
    }
  }

  /** Queries the next quiet key, and checks the answer. */
  public void queryQuietKey() {
    long key = queries++ % QUIET_KEYS;
    long count = countOf(key);
    if (count != 1) {
      throw new IllegalStateException("Key %d has a count of %d, not 1.".formatted(key, count));
    }
  }

  /** Checks that the job kept up with its input, and that its state has what it published. */
  public void drainAndVerify() {
    long due = source.due();
    job.drain();
    Jobs.awaitUnbroken(job);
    long counted = job.scan(Jobs.STEP, COUNT, Codec.LONG).mapToLong(KeyValue::value).sum();
    if (counted != published.get() || counted < LEAST_SHARE_TAKEN * due) {
      throw new IllegalStateException(
          "Of %d records, %d were counted and %d published."
              .formatted(due, counted, published.get()));
    }
  }

  @Override
  public void close() {
    engine.close();
  }

  private long countOf(long key) {
    return job.query(Jobs.STEP, COUNT, key).toCompletableFuture().join().orElse(0L);
  }

  /** Keys that become due by the clock. */
  private record Paced(long beganAt, int perSecond) implements Source<Long, Long> {
    long due() {
      return (long) ((System.nanoTime() - beganAt) / 1e9 * perSecond);
    }

    @Override
    public Codec<Long> codec() {
      return Codec.LONG;
    }

    @Override
    public Codec<Long> positionCodec() {
      return Codec.LONG;
    }

    @Override
    public boolean isBounded() {
      return false;
    }

    /** So short that an epoch is nearly always open or being written. */
    @Override
    public Duration pollInterval() {
      return Duration.ofMillis(1);
    }

    @Override
    public List<String> partitions() {
      return List.of("0");
    }

    @Override
    public SourceReader<Long, Long> open(String partition, @Nullable Long position) {
      return new SourceReader<>() {
        private long next = position == null ? 0 : position;

        @Override
        public Status read(SourceOutput<Long> out) {
          long due = due();
          while (next < due && out.wantsMore()) {
            long key = next < QUIET_KEYS ? next : QUIET_KEYS + next % BUSY_KEYS;
            out.emit(key, ++next);
          }
          return next < due ? Status.MORE : Status.CAUGHT_UP;
        }

        @Override
        public Long position() {
          return next;
        }
      };
    }
  }
}
