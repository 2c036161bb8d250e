package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.OutputTally;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Stages a digest of each epoch, so a record counts only once its epoch is published. */
record ApusDigestSink<T>(
    KeyedWorkload workload, BiConsumer<T, OutputTally> add, Consumer<Epoch> publisher)
    implements Sink<T, Epoch> {
  /** This is not idempotent: nothing crashes in such a run, so the check should find a repeat. */
  ApusDigestSink(KeyedWorkload workload, BiConsumer<T, OutputTally> add) {
    this(workload, add, epoch -> workload.publish(epoch.digest()));
  }

  @Override
  public Codec<Epoch> stagedCodec() {
    return Epoch.CODEC;
  }

  @Override
  public SinkWriter<T, Epoch> open(SinkContext context) {
    OutputTally tally = workload.newTally();
    return new SinkWriter<>() {
      @Override
      public void write(T stats) {
        add.accept(stats, tally);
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
