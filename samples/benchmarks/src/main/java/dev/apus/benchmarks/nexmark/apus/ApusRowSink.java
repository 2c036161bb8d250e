package dev.apus.benchmarks.nexmark.apus;

import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.nexmark.workload.RowDigest;
import dev.apus.benchmarks.nexmark.workload.RowTally;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;

/** Stages a digest of each epoch, so a row counts only once its epoch is published. */
record ApusRowSink(Trial trial) implements Sink<Row, RowDigest> {
  private static final Codec<RowDigest> DIGEST = Codec.ofRecord(RowDigest.class);

  @Override
  public Codec<RowDigest> stagedCodec() {
    return DIGEST;
  }

  @Override
  public SinkWriter<Row, RowDigest> open(SinkContext context) {
    RowTally tally = new RowTally();
    return new SinkWriter<>() {
      @Override
      public void write(Row row) {
        tally.add(row);
      }

      @Override
      public RowDigest prepare(long epoch) {
        return tally.take();
      }

      @Override
      public void publish(RowDigest staged) {
        trial.publish(staged);
      }
    };
  }
}
