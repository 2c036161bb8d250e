package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.CountDigest;
import dev.apus.benchmarks.workload.CountTally;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;

/** Does for outputs of a key and a count what {@link DigestSink} does for running statistics. */
record CountSink(CountWorkload workload) implements Sink<KeyCount, CountDigest> {
  private static final Codec<CountDigest> DIGESTS = Codec.ofRecord(CountDigest.class);

  @Override
  public Codec<CountDigest> stagedCodec() {
    return DIGESTS;
  }

  @Override
  public SinkWriter<KeyCount, CountDigest> open(SinkContext context) {
    CountTally tally = new CountTally();
    return new SinkWriter<>() {
      @Override
      public void write(KeyCount output) {
        tally.add(output.key(), output.count());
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
