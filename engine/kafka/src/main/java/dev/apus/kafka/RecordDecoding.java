package dev.apus.kafka;

import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** One subtask's deserializers, and the user's function after them. */
record RecordDecoding<K, V, T>(
    Clients clients,
    Deserializer<K> keys,
    Deserializer<V> values,
    Function<ConsumerRecord<K, V>, T> toRecord)
    implements AutoCloseable {
  RecordDecoding {
    keys.configure(clients.settings(), /* isKey= */ true);
    values.configure(clients.settings(), /* isKey= */ false);
  }

  /** As in Kafka's consumer, a deserializer is not shown what is null. */
  @Nullable T decode(ConsumerRecord<byte[], byte[]> raw) {
    return toRecord.apply(
        new ConsumerRecord<>(
            raw.topic(),
            raw.partition(),
            raw.offset(),
            raw.timestamp(),
            raw.timestampType(),
            raw.serializedKeySize(),
            raw.serializedValueSize(),
            raw.key() == null ? null : keys.deserialize(raw.topic(), raw.headers(), raw.key()),
            raw.value() == null
                ? null
                : values.deserialize(raw.topic(), raw.headers(), raw.value()),
            raw.headers(),
            raw.leaderEpoch()));
  }

  @Override
  public void close() {
    keys.close();
    values.close();
  }
}
