package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.Optional;
import java.util.function.Supplier;

/** Writes to topics exactly once, for readers of committed records. It is immutable. */
public final class KafkaSink<T> implements Sink<T, KafkaSink.Staged> {
  /** What the journal keeps of an epoch until Kafka has committed it. */
  public record Staged(long epoch, byte[] records) {}

  private final Clients clients;
  private final Supplier<Encoding<T, ?, ?>> encodings;
  private final Optional<String> rejectsTopic;

  KafkaSink(Clients clients, Supplier<Encoding<T, ?, ?>> encodings, Optional<String> rejectsTopic) {
    this.clients = clients;
    this.encodings = encodings;
    this.rejectsTopic = rejectsTopic;
  }

  /**
   * Sends a record that cannot be serialized, or that Kafka refuses for a flaw of its own, to this
   * topic instead of failing the job. Headers give the reason and where it came from. It may be
   * added to a job that is not drained.
   *
   * @throws ApusException if that cannot be a topic's name
   */
  public KafkaSink<T> rejectingTo(String topic) {
    if (!Topics.isName(topic)) {
      throw new ApusException("Rejected records cannot go to " + Topics.illegal(topic) + ".");
    }
    return new KafkaSink<>(clients, encodings, Optional.of(topic));
  }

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
    Marks marks = new Marks(clients, context);
    marks.checkIsNotAhead();
    return new KafkaWriter<>(
        context,
        encodings.get(),
        new Transactions(clients, marks),
        new Rejects(context.step(), rejectsTopic));
  }
}
