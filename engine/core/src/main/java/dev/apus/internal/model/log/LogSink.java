package dev.apus.internal.model.log;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.contracts.util.Unfusible;
import dev.apus.internal.model.graph.OrderPreservingSink;
import java.time.Duration;
import java.util.List;

/** A subscription or a journaled stream as a pipeline has it. An engine connects it to its log. */
public class LogSink<T> implements Sink<T, LogSink.Staged>, OrderPreservingSink, Unfusible {
  /** One partition's records of one epoch. */
  public record Part(String partition, int count, byte[] records) {
    public Part {
      checkFraming(count, records);
    }
  }

  /** What the sink's ledger keeps of an epoch. */
  public record Staged(String producer, long epoch, List<Part> parts) {}

  private final LogSpec spec;
  private final boolean keepsPartitions;

  public LogSink(LogSpec spec, boolean keepsPartitions) {
    this.spec = spec;
    this.keepsPartitions = keepsPartitions;
  }

  /** Refuses bytes that are not just so many records, each with its length before it. */
  public static void checkFraming(int count, byte[] records) {
    Decoder in = new Decoder(records);
    int found = 0;
    for (; in.hasMore(); found++) {
      in.skip(in.readCount());
    }
    if (found != count) {
      throw Damage.at(in, "there are " + found + " records, not " + count);
    }
  }

  public final LogSpec spec() {
    return spec;
  }

  @Override
  public final boolean keepsPartitions() {
    return keepsPartitions;
  }

  @Override
  public final Codec<Staged> stagedCodec() {
    return Codec.ofRecord(Staged.class);
  }

  @Override
  public final boolean readsIds() {
    return spec.kind() == LogSpec.Kind.SUBSCRIPTION;
  }

  /** Nobody waits for a journaled stream, and large entries are faster to read. */
  @Override
  public final Duration linger() {
    return readsIds() ? Duration.ZERO : Duration.ofMillis(200);
  }

  @Override
  public SinkWriter<T, Staged> open(SinkContext context) {
    throw new IllegalStateException(spec.name() + " is not connected");
  }
}
