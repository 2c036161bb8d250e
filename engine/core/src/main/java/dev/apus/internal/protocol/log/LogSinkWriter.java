package dev.apus.internal.protocol.log;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.schema.ValueLimit;
import dev.apus.internal.model.graph.OrderPreservingSink;
import dev.apus.internal.model.log.Identified;
import dev.apus.internal.model.log.LogSink;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.sharding.Rows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Appends each committed epoch to a log. The sink's subtasks are the log's producers, so a repeat
 * has no effect.
 */
final class LogSinkWriter<T>
    implements SinkWriter<T, LogSink.Staged>, OrderPreservingSink.PartitionAwareWriter {
  private static final int MAX_EPOCH_BYTES = 1 << 20;

  /** Each part has a byte or more, so an epoch has no more parts than this. */
  private static final int MAX_PARTS = MAX_EPOCH_BYTES + Rows.MAX;

  private static final class OpenPart {
    final Encoder records = new Encoder();
    int count;
  }

  private final SinkContext context;
  private final LogHandle log;
  private final Codec<Object> codec;
  private final Encoder scratch = new Encoder();
  private final Map<String, OpenPart> parts = new LinkedHashMap<>();
  private String partition = "all";
  private long bytes;

  LogSinkWriter(SinkContext context, LogHandle log) {
    this.context = context;
    this.log = log;
    codec = Codecs.erased(log.spec().codec());
  }

  @Override
  public void comesFrom(String origin) {
    partition = origin;
  }

  @Override
  public void write(T record) {
    boolean hasIds = log.spec().kind() == LogSpec.Kind.SUBSCRIPTION;
    scratch.reset();
    ValueLimit.encodeFor(
        log.spec().name(),
        codec,
        hasIds ? new Identified<>(context.id(), record) : record,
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
  public LogSink.Staged prepare(long epoch) {
    List<LogSink.Part> staged = new ArrayList<>();
    parts.forEach(
        (name, part) -> staged.add(new LogSink.Part(name, part.count, part.records.toByteArray())));
    parts.clear();
    bytes = 0;
    return new LogSink.Staged(
        context.jobId() + "/" + context.generation() + "." + context.subtask(), epoch, staged);
  }

  @Override
  public void publish(LogSink.Staged staged) throws InterruptedException {
    long number = staged.epoch() * MAX_PARTS;
    for (LogSink.Part part : staged.parts()) {
      LogAppend append =
          new LogAppend(
              part.partition(),
              part.count(),
              part.records(),
              staged.producer(),
              number++,
              /* isGapless= */ false);
      log.await(log.get(client -> client.append(append)));
    }
  }
}
