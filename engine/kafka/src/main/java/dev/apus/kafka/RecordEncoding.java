package dev.apus.kafka;

import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serializer;

/** One subtask's serializers, and the user's function before them. */
record RecordEncoding<T, K, V>(
    Clients clients,
    Serializer<K> keys,
    Serializer<V> values,
    Function<T, ProducerRecord<K, V>> toRecord)
    implements AutoCloseable {
  RecordEncoding {
    keys.configure(clients.settings(), /* isKey= */ true);
    values.configure(clients.settings(), /* isKey= */ false);
  }

  void encode(T value, StoredRecords into) {
    ProducerRecord<K, V> record = toRecord.apply(value);
    byte[] key = keys.serialize(record.topic(), record.headers(), record.key());
    into.add(record, key, values.serialize(record.topic(), record.headers(), record.value()));
  }

  @Override
  public void close() {
    keys.close();
    values.close();
  }
}
