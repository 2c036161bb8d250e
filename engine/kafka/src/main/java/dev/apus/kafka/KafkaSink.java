package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.Optional;
import java.util.function.Supplier;

/** See {@link Kafka#write}. */
record KafkaSink<T>(
    Clients clients, Supplier<RecordEncoding<T, ?, ?>> encodings, Optional<String> rejectsTopic)
    implements Sink<T, KafkaSink.Staged> {
  /** What the journal keeps of an epoch until Kafka has committed it. */
  record Staged(long epoch, byte[] records) {}

  @Override
  public Codec<Staged> stagedCodec() {
    return Codec.ofRecord(Staged.class);
  }

  @Override
  public boolean readsPositions() {
    return true;
  }

  @Override
  public SinkWriter<T, Staged> open(SinkContext context) throws InterruptedException {
    MarkStore marks = new MarkStore(clients, context);
    marks.checkIsNotAhead();
    return new KafkaWriter<>(
        context,
        encodings.get(),
        new Transactions(clients, marks),
        new RefusedRecords(context.step(), rejectsTopic));
  }

  @Override
  public void clear(SinkContext context) {
    throw new ApusException(
        ("Mirror '%s' must be rebuilt, since its job was restored from a backup, and only Kafka.mirror knows what to delete first."
                + " Use that, or wrap this sink in one that overrides Sink.clear.")
            .formatted(context.step()));
  }
}
