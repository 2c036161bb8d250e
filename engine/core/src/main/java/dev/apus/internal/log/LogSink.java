package dev.apus.internal.log;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.internal.concurrent.Futures;
import dev.apus.internal.graph.OrderKeeper;
import dev.apus.internal.graph.Unfusible;
import dev.apus.internal.schema.ValueLimit;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.state.Erased;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Appends each committed epoch to a log. Its subtasks are the log's producers, so a repeat has no
 * effect.
 */
public record LogSink<T>(LogSpec spec, boolean keepsPartitions, Supplier<LogHandle> writer)
    implements Sink<T, LogSink.Staged>, OrderKeeper, Unfusible {
  private static final int MAX_EPOCH_BYTES = 1 << 20;

  /** Each part has a byte or more, so an epoch has no more parts than this. */
  private static final int MAX_PARTS = MAX_EPOCH_BYTES + Rows.MAX;

  /** One partition's records of one epoch. */
  record Part(String partition, int count, byte[] records) {
    Part {
      LogEntry.checkFraming(count, records);
    }
  }

  /** What the sink's ledger keeps of an epoch. */
  public record Staged(String producer, long epoch, List<Part> parts) {}

  /** As a pipeline has it, before an engine has connected it. */
  public static <T> LogSink<T> of(LogSpec spec, boolean keepsPartitions) {
    return new LogSink<>(
        spec,
        keepsPartitions,
        () -> {
          throw new IllegalStateException(spec.name() + " is not connected");
        });
  }

  @Override
  public Codec<Staged> stagedCodec() {
    return Codec.ofRecord(Staged.class);
  }

  @Override
  public boolean readsIds() {
    return spec.kind() == LogSpec.Kind.SUBSCRIPTION;
  }

  /** Nobody waits for a journaled stream, and a replay reads large entries faster. */
  @Override
  public Duration linger() {
    return readsIds() ? Duration.ZERO : Duration.ofMillis(200);
  }

  @Override
  public SinkWriter<T, Staged> open(SinkContext context) {
    return new Writer(context, writer.get());
  }

  private static final class OpenPart {
    final Encoder records = new Encoder();
    int count;
  }

  private final class Writer implements SinkWriter<T, Staged>, OrderKeeper.Writer {
    private final SinkContext context;
    private final LogHandle log;
    private final Codec<Object> codec = Erased.codec(spec.codec());
    private final Encoder scratch = new Encoder();
    private final Map<String, OpenPart> parts = new LinkedHashMap<>();
    private String partition = "all";
    private long bytes;

    Writer(SinkContext context, LogHandle log) {
      this.context = context;
      this.log = log;
    }

    @Override
    public void comesFrom(String origin) {
      partition = origin;
    }

    @Override
    public void write(T record) {
      scratch.reset();
      ValueLimit.encodeFor(
          spec.name(),
          codec,
          readsIds() ? new Identified<>(context.id(), record) : record,
          scratch);
      OpenPart part = parts.computeIfAbsent(partition, unused -> new OpenPart());
      part.records.writeCount(scratch.size());
      part.records.writeRaw(scratch.array(), 0, scratch.size());
      part.count++;
      bytes += scratch.size() + 1;
    }

    @Override
    public boolean isFull() {
      return bytes >= MAX_EPOCH_BYTES;
    }

    @Override
    public Staged prepare(long epoch) {
      List<Part> staged =
          parts.entrySet().stream()
              .map(
                  part ->
                      new Part(
                          part.getKey(),
                          part.getValue().count,
                          part.getValue().records.toByteArray()))
              .toList();
      parts.clear();
      bytes = 0;
      return new Staged(
          context.jobId() + "/" + context.generation() + "." + context.subtask(), epoch, staged);
    }

    @Override
    public void publish(Staged staged) throws InterruptedException {
      long number = staged.epoch * MAX_PARTS;
      for (Part part : staged.parts) {
        Futures.awaitInterruptibly(
            log.append(part.partition, part.count, part.records, staged.producer, number++));
      }
    }
  }
}
