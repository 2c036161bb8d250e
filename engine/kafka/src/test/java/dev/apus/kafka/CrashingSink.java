package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.kafka.KafkaSink.Staged;
import java.util.function.Consumer;

/** Ends its job at the first epoch that is staged. */
record CrashingSink(Sink<String, Staged> sink, Crash crash, Consumer<SinkContext> onOpen)
    implements Sink<String, Staged> {
  /** What a crash comes between. */
  enum Crash {
    NONE,
    BEFORE_PUBLISHING,
    AFTER_PUBLISHING
  }

  @Override
  public Codec<Staged> stagedCodec() {
    return sink.stagedCodec();
  }

  @Override
  public boolean readsPositions() {
    return sink.readsPositions();
  }

  @Override
  public SinkWriter<String, Staged> open(SinkContext context) throws Exception {
    onOpen.accept(context);
    SinkWriter<String, Staged> writer = sink.open(context);
    return new SinkWriter<>() {
      @Override
      public void write(String record) throws Exception {
        writer.write(record);
      }

      @Override
      public Staged prepare(long epoch) throws Exception {
        return writer.prepare(epoch);
      }

      @Override
      public void publish(Staged staged) throws Exception {
        if (crash != Crash.BEFORE_PUBLISHING) {
          writer.publish(staged);
        }
        if (crash != Crash.NONE) {
          throw new ApusException("The sink crashed.");
        }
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
