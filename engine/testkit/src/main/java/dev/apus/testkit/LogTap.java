package dev.apus.testkit;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.contracts.util.Unfusible;
import dev.apus.internal.model.log.Identified;
import dev.apus.internal.model.log.LogSink;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.log.LogCursor;
import dev.apus.internal.simulation.Simulation;
import java.time.Duration;
import java.util.Optional;

/** Fills a {@link MemorySink} from the real log of a subscription or a journaled stream. */
final class LogTap {
  private static final Duration FOR_EVER = Duration.ofDays(1000 * 365);

  private final MemorySink sink;
  private final LogSpec spec;
  private long nextIndex;

  /** The log keeps all its records, and never holds the job back. */
  LogTap(MemorySink sink, LogSpec own) {
    this.sink = sink;
    spec =
        new LogSpec(
            own.name(),
            own.kind(),
            own.codec(),
            Optional.of(FOR_EVER),
            own.options().slowingTheJobAt(Long.MAX_VALUE));
  }

  Sink<Object, Object> unconnected() {
    return Unchecked.cast(new LogSink<>(spec, /* keepsPartitions= */ false));
  }

  /** A driver's clock stands still, so the sink must not wait for more records. */
  static Sink<Object, Object> withoutLinger(Sink<Object, Object> connected) {
    return new WithoutLinger(connected);
  }

  void collect(Simulation simulation) {
    LogCursor cursor = LogCursor.fromIndex(simulation.log(spec.name()), nextIndex);
    for (LogCursor.Item item = cursor.next(); item != null; item = cursor.next()) {
      Object record = spec.codec().fromBytes(item.bytes());
      sink.records.add(record instanceof Identified<?> identified ? identified.value() : record);
      nextIndex++;
    }
  }

  private record WithoutLinger(Sink<Object, Object> sink)
      implements Sink<Object, Object>, Unfusible {
    @Override
    public Codec<Object> stagedCodec() {
      return sink.stagedCodec();
    }

    @Override
    public boolean readsIds() {
      return sink.readsIds();
    }

    @Override
    public SinkWriter<Object, Object> open(SinkContext context) throws Exception {
      return sink.open(context);
    }

    @Override
    public void clear(SinkContext context) throws Exception {
      sink.clear(context);
    }
  }
}
