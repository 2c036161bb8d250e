package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.CountDigest;
import dev.apus.benchmarks.workload.CountTally;
import dev.apus.benchmarks.workload.CountedOutputs;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.function.BiConsumer;

/**
 * Does for outputs of a key and a count what {@link ApusDigestSink} does for running statistics.
 */
record ApusCountSink<T>(CountedOutputs workload, BiConsumer<CountTally, T> add)
    implements Sink<T, CountDigest> {
  private static final Codec<CountDigest> DIGESTS = Codec.ofRecord(CountDigest.class);

  static ApusCountSink<KeyCount> of(CountedOutputs workload) {
    return new ApusCountSink<>(
        workload, (tally, output) -> tally.add(output.key(), output.count()));
  }

  @Override
  public Codec<CountDigest> stagedCodec() {
    return DIGESTS;
  }

  @Override
  public SinkWriter<T, CountDigest> open(SinkContext context) {
    CountTally tally = new CountTally();
    return new SinkWriter<>() {
      @Override
      public void write(T output) {
        add.accept(tally, output);
      }

      @Override
      public CountDigest prepare(long epoch) {
        return tally.take();
      }

      @Override
      public void publish(CountDigest staged) {
        workload.publish(staged);
      }
    };
  }
}
