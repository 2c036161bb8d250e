package dev.apus.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.connector.SinkContext.Position;
import dev.apus.kafka.Refusal.Kind;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Gives what is to be sent in place of a refused record, or else stops the job. */
record RefusedRecords(String step, Optional<String> topic) {
  private static final String PREFIX = "apus.";
  private static final String REASON = PREFIX + "reason";
  private static final String CUT = PREFIX + "cut";

  ProducerRecord<byte[], byte[]> ofUnserializable(
      Object value, Optional<Position> from, RuntimeException cause) {
    String reason = "cannot be serialized: " + cause;
    if (topic.isEmpty()) {
      throw stop(from, reason, "Correct the sink's function, or use Kafka.rejectingTo", cause);
    }
    return explained(new ProducerRecord<>(topic.get(), textOf(value)), from, reason);
  }

  ProducerRecord<byte[], byte[]> ofNew(
      ProducerRecord<byte[], byte[]> record, Optional<Position> from, Refusal refusal) {
    String wayOn =
        switch (refusal.kind()) {
          case FLAW -> "Correct the sink or the topic, or use Kafka.rejectingTo";
          case NO_TOPIC -> "Correct the sink, or create the topic";
          case NO_RIGHT -> "Correct the sink, or grant those rights";
        };
    return replace(record, from, refusal, refusal.kind() == Kind.FLAW, wayOn);
  }

  /** No change to the code can give a staged record another topic, so that too is its own flaw. */
  ProducerRecord<byte[], byte[]> ofStaged(ProducerRecord<byte[], byte[]> record, Refusal refusal) {
    boolean isOwnFlaw = refusal.kind() != Kind.NO_RIGHT;
    String wayOn =
        isOwnFlaw
            ? "It is staged already, so have the topic take it, or use Kafka.rejectingTo"
            : "Grant those rights";
    return replace(record, Optional.empty(), refusal, isOwnFlaw, wayOn);
  }

  private ProducerRecord<byte[], byte[]> replace(
      ProducerRecord<byte[], byte[]> record,
      Optional<Position> from,
      Refusal refusal,
      boolean isOwnFlaw,
      String wayOn) {
    if (record.topic().equals(topic.orElse(null)) && has(record, REASON)) {
      if (refusal.kind() == Kind.FLAW && !has(record, CUT)) {
        return cut(record);
      }
      throw stop(
          from,
          "was rejected, and then " + refusal.reason(),
          "Give Kafka.rejectingTo a topic that takes any record",
          refusal.cause());
    }
    if (!isOwnFlaw || topic.isEmpty()) {
      throw stop(from, refusal.reason(), wayOn, refusal.cause());
    }
    ProducerRecord<byte[], byte[]> moved =
        new ProducerRecord<>(
            topic.get(), null, null, record.key(), record.value(), record.headers());
    moved.headers().add(PREFIX + "topic", textOf(record.topic()));
    if (record.timestamp() != null) {
      moved.headers().add(PREFIX + "timestamp", textOf(record.timestamp()));
    }
    return explained(moved, from, refusal.reason());
  }

  private ProducerRecord<byte[], byte[]> explained(
      ProducerRecord<byte[], byte[]> record, Optional<Position> from, String reason) {
    record.headers().add(PREFIX + "step", textOf(step)).add(REASON, textOf(reason));
    from.ifPresent(position -> record.headers().add(PREFIX + "source", textOf(position)));
    return record;
  }

  /** What is too large for its own topic may be so for that of the rejects too. */
  private static ProducerRecord<byte[], byte[]> cut(ProducerRecord<byte[], byte[]> record) {
    ProducerRecord<byte[], byte[]> cut =
        new ProducerRecord<>(record.topic(), startOf(record.key()), startOf(record.value()));
    Stream.of(record.headers().toArray())
        .filter(header -> header.key().startsWith(PREFIX))
        .forEach(header -> cut.headers().add(header.key(), startOf(header.value())));
    cut.headers().add(CUT, textOf(true));
    return cut;
  }

  private static byte @Nullable [] startOf(byte @Nullable [] bytes) {
    return bytes == null ? null : Arrays.copyOf(bytes, Math.min(bytes.length, BadRecord.MAX_TEXT));
  }

  private static boolean has(ProducerRecord<?, ?> record, String header) {
    return record.headers().lastHeader(header) != null;
  }

  private static byte[] textOf(Object value) {
    return String.valueOf(value).getBytes(UTF_8);
  }

  private ApusException stop(
      Optional<Position> from, String reason, String wayOn, @Nullable Throwable cause) {
    return new ApusException(
        "A record for sink '%s'%s %s. %s, and start the job again."
            .formatted(step, from.map(at -> ", from " + at + ",").orElse(""), reason, wayOn),
        cause);
  }
}
