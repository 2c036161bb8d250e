package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.Digest;
import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.Tally;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;

/**
 * Stages a digest of each epoch, so a record counts only once its epoch is published. Publishing is
 * not idempotent: nothing crashes in a run, so a repeat is a fault that the check should find.
 */
record DigestSink(KeyedWorkload workload) implements Sink<KeyStats, Digest> {
  private static final Codec<Digest> DIGESTS = Codec.ofRecord(Digest.class);

  @Override
  public Codec<Digest> stagedCodec() {
    return DIGESTS;
  }

  @Override
  public SinkWriter<KeyStats, Digest> open(SinkContext context) {
    Tally tally = workload.newTally();
    return new SinkWriter<>() {
      @Override
      public void write(KeyStats stats) {
        tally.add(stats.key(), stats.count(), stats.sum(), stats.min());
      }

      @Override
      public Digest prepare(long epoch) {
        return tally.take();
      }

      @Override
      public void publish(Digest staged) {
        workload.publish(staged);
      }
    };
  }
}
