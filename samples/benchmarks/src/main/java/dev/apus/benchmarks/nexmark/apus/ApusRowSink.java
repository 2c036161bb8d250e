package dev.apus.benchmarks.nexmark.apus;

import dev.apus.benchmarks.nexmark.workload.RowDigest;
import dev.apus.benchmarks.nexmark.workload.RowTally;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Stages a digest of each epoch, so a row counts only once its epoch is published. */
public record ApusRowSink<T>(BiConsumer<RowTally, T> adder, Consumer<RowDigest> published)
    implements Sink<T, RowDigest> {
  private static final Codec<RowDigest> DIGEST = Codec.ofRecord(RowDigest.class);

  @Override
  public Codec<RowDigest> stagedCodec() {
    return DIGEST;
  }

  @Override
  public SinkWriter<T, RowDigest> open(SinkContext context) {
    RowTally tally = new RowTally();
    return new SinkWriter<>() {
      @Override
      public void write(T row) {
        adder.accept(tally, row);
      }

      @Override
      public RowDigest prepare(long epoch) {
        return tally.take();
      }

      @Override
      public void publish(RowDigest staged) {
        published.accept(staged);
      }
    };
  }
}
