package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.Tally;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.function.Consumer;

/** Stages a digest of each epoch, so a record counts only once its epoch is published. */
record DigestSink(KeyedWorkload workload, Consumer<Epoch> publisher)
    implements Sink<KeyStats, Epoch> {
  /** This is not idempotent: nothing crashes in such a run, so the check should find a repeat. */
  DigestSink(KeyedWorkload workload) {
    this(workload, epoch -> workload.publish(epoch.digest()));
  }

  @Override
  public Codec<Epoch> stagedCodec() {
    return Epoch.CODEC;
  }

  @Override
  public SinkWriter<KeyStats, Epoch> open(SinkContext context) {
    Tally tally = workload.newTally();
    return new SinkWriter<>() {
      @Override
      public void write(KeyStats stats) {
        tally.add(stats.key(), stats.count(), stats.sum(), stats.min());
      }

      @Override
      public Epoch prepare(long epoch) {
        return new Epoch(context.subtask(), epoch, tally.take());
      }

      @Override
      public void publish(Epoch staged) {
        publisher.accept(staged);
      }
    };
  }
}
