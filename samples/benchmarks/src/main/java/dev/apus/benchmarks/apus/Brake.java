package dev.apus.benchmarks.apus;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.concurrent.TimeUnit;

/** Slows a sink while its job runs, by blocking its writers as a slow system would. */
public final class Brake {
  /** Threads cannot sleep for the microseconds of one record, so they run up a debt first. */
  private static final long SHORTEST_SLEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private volatile double nanosPerRecord;

  /** Limits the sink, over all its subtasks. */
  public void limitTo(double recordsPerSecond) {
    nanosPerRecord = 1e9 / recordsPerSecond;
  }

  public void release() {
    nanosPerRecord = 0;
  }

  <T, S> Sink<T, S> fittedTo(Sink<T, S> sink) {
    return new Sink<>() {
      @Override
      public Codec<S> stagedCodec() {
        return sink.stagedCodec();
      }

      @Override
      public SinkWriter<T, S> open(SinkContext context) throws Exception {
        return new BrakedWriter<>(sink.open(context), context.parallelism());
      }

      @Override
      public void clear(SinkContext context) throws Exception {
        sink.clear(context);
      }
    };
  }

  private final class BrakedWriter<T, S> implements SinkWriter<T, S> {
    private final SinkWriter<T, S> writer;
    private final int subtasks;
    private double owedNanos;

    BrakedWriter(SinkWriter<T, S> writer, int subtasks) {
      this.writer = writer;
      this.subtasks = subtasks;
    }

    @Override
    public void write(T record) throws Exception {
      writer.write(record);
      owedNanos += nanosPerRecord * subtasks;
      if (owedNanos >= SHORTEST_SLEEP_NANOS) {
        long before = System.nanoTime();
        TimeUnit.NANOSECONDS.sleep((long) owedNanos);
        owedNanos -= (double) (System.nanoTime() - before);
      }
    }

    @Override
    public S prepare(long epoch) throws Exception {
      return writer.prepare(epoch);
    }

    @Override
    public void publish(S staged) throws Exception {
      writer.publish(staged);
    }
  }
}
