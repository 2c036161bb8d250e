package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.function.Predicate;

/** Fails the job after staging an epoch that has a chosen record, before the journal names it. */
record FailingSink<T, S>(Sink<T, S> sink, Predicate<T> fatal) implements Sink<T, S> {
  static final String MESSAGE = "A planned failure";

  @Override
  public Codec<S> stagedCodec() {
    return sink.stagedCodec();
  }

  @Override
  public SinkWriter<T, S> open(SinkContext context) throws Exception {
    SinkWriter<T, S> writer = sink.open(context);
    return new SinkWriter<>() {
      private boolean doomed;

      @Override
      public void write(T record) throws Exception {
        doomed = doomed || fatal.test(record);
        writer.write(record);
      }

      @Override
      public S prepare(long epoch) throws Exception {
        S staged = writer.prepare(epoch);
        if (doomed) {
          throw new ApusException(MESSAGE);
        }
        return staged;
      }

      @Override
      public void publish(S staged) throws Exception {
        writer.publish(staged);
      }

      @Override
      public void discardAbandoned() throws Exception {
        writer.discardAbandoned();
      }

      @Override
      public void close() throws Exception {
        writer.close();
      }
    };
  }
}
