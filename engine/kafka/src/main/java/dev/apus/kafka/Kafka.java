package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.Change;
import dev.apus.KeyValue;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.UnavailableException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

/**
 * The way to a Kafka cluster, from which sources and sinks are made. It is immutable.
 *
 * <pre>{@code
 * Kafka kafka = Kafka.at("broker:9092");
 * pipeline
 *     .source("words", kafka.readValues("words", StringDeserializer::new, Codec.STRING))
 *     .sink("copy", kafka.write(StringSerializer::new, StringSerializer::new,
 *         (String word) -> new ProducerRecord<>("copies", word, word)));
 * }</pre>
 */
public final class Kafka {
  private final Clients clients;
  private final Optional<String> rejectsTopic;

  private Kafka(Clients clients, Optional<String> rejectsTopic) {
    this.clients = clients;
    this.rejectsTopic = rejectsTopic;
  }

  /** Takes brokers as {@code host:port}, separated by commas. */
  public static Kafka at(String bootstrapServers) {
    return new Kafka(new Clients(Map.of("bootstrap.servers", bootstrapServers)), Optional.empty());
  }

  /**
   * Adds settings for Kafka's clients and serializers, such as those of security.
   *
   * @throws ApusException for one that exactly-once depends on
   */
  public Kafka with(Map<String, ?> settings) {
    return new Kafka(clients.with(settings), rejectsTopic);
  }

  /**
   * Has sinks send a record that cannot be serialized, or that Kafka refuses for a flaw of its own,
   * to this topic instead of failing the job. Headers give the reason and where it came from. It
   * may be added to a job that is not drained.
   *
   * @throws ApusException if that cannot be a topic's name
   */
  public Kafka rejectingTo(String topic) {
    if (!KafkaAdmin.isName(topic)) {
      throw new ApusException("Rejected records cannot go to " + KafkaAdmin.illegal(topic) + ".");
    }
    return new Kafka(clients, Optional.of(topic));
  }

  /**
   * Reads topics' committed records. Each subtask makes its own deserializers.
   *
   * @param toRecord must be deterministic, since records are read again after a crash
   */
  public <K, V, T> KafkaSource<T> read(
      List<String> topics,
      Supplier<? extends Deserializer<K>> keys,
      Supplier<? extends Deserializer<V>> values,
      Codec<T> codec,
      Function<ConsumerRecord<K, V>, T> toRecord) {
    if (topics.isEmpty()) {
      throw new ApusException("A Kafka source has no topics. Name at least one.");
    }
    return new KafkaSource<>(
        new SourcePlan<>(
            clients,
            List.copyOf(topics),
            codec,
            () -> new RecordDecoding<>(clients, keys.get(), values.get(), toRecord)));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <K, V, T> KafkaSource<T> read(
      List<String> topics,
      Supplier<? extends Deserializer<K>> keys,
      Supplier<? extends Deserializer<V>> values,
      Class<T> type,
      Function<ConsumerRecord<K, V>, T> toRecord) {
    return read(topics, keys, values, Codec.of(type), toRecord);
  }

  /** Reads the values of one topic. A record without one is a bad record. */
  public <V> KafkaSource<V> readValues(
      String topic, Supplier<? extends Deserializer<V>> values, Codec<V> codec) {
    return read(List.of(topic), ByteArrayDeserializer::new, values, codec, ConsumerRecord::value);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <V> KafkaSource<V> readValues(
      String topic, Supplier<? extends Deserializer<V>> values, Class<V> type) {
    return readValues(topic, values, Codec.of(type));
  }

  /**
   * Up to a number of the first committed values of a topic, and about 32 MiB at most, to look at
   * before a pipeline is built. It waits for no record, and stores no offset.
   *
   * @throws ApusException if there is no such topic, or no broker answers
   */
  public List<byte[]> firstValues(String topic, int limit) throws InterruptedException {
    try {
      return TopicSample.of(clients, topic, limit);
    } catch (UnavailableException e) {
      throw KafkaFailures.isMissingTopic(e)
          ? KafkaFailures.lackOfTopic(clients, List.of(topic), e)
          : new ApusException(String.valueOf(e.getMessage()), e);
    }
  }

  /**
   * Reads a compacted topic as the upserts and deletes of a {@link Table}. A tombstone has no
   * value, and a record without a key is a bad record.
   */
  public <K, V> KafkaSource<KeyValue<K, Optional<V>>> readUpserts(
      String topic,
      Supplier<? extends Deserializer<K>> keys,
      Codec<K> keyCodec,
      Supplier<? extends Deserializer<V>> values,
      Codec<V> valueCodec) {
    return read(
        List.of(topic),
        keys,
        values,
        KeyValue.codec(keyCodec, Codec.optionalOf(valueCodec)),
        Kafka::upsertOf);
  }

  /** The same, with classes for {@linkplain Codec#of(Class) their codecs}. */
  public <K, V> KafkaSource<KeyValue<K, Optional<V>>> readUpserts(
      String topic,
      Supplier<? extends Deserializer<K>> keys,
      Class<K> keyType,
      Supplier<? extends Deserializer<V>> values,
      Class<V> valueType) {
    return readUpserts(topic, keys, Codec.of(keyType), values, Codec.of(valueType));
  }

  /**
   * For {@link Table#mirror}: keeps a table's rows in a compacted topic, where a delete is a
   * tombstone. A topic that would lose rows to its retention is refused.
   */
  public <K, V> Sink<Change<K, V>, ?> mirror(
      String topic,
      Supplier<? extends Serializer<K>> keys,
      Supplier<? extends Serializer<V>> values) {
    KafkaSink<Change<K, V>> records =
        new KafkaSink<>(
            clients,
            () ->
                new RecordEncoding<>(
                    clients,
                    keys.get(),
                    new KafkaMirror.KeepingTombstones<>(values.get()),
                    change ->
                        new ProducerRecord<>(topic, change.key(), change.after().orElse(null))),
            rejectsTopic);
    return new KafkaMirror<>(topic, records);
  }

  /**
   * Writes exactly once, for readers of committed records. Each subtask makes its own serializers.
   */
  public <T, K, V> Sink<T, ?> write(
      Supplier<? extends Serializer<K>> keys,
      Supplier<? extends Serializer<V>> values,
      Function<T, ProducerRecord<K, V>> toRecord) {
    return new KafkaSink<>(
        clients,
        () -> new RecordEncoding<>(clients, keys.get(), values.get(), toRecord),
        rejectsTopic);
  }

  private static <K, V> KeyValue<K, Optional<V>> upsertOf(ConsumerRecord<K, V> record) {
    if (record.key() == null) {
      throw new IllegalArgumentException("it has no key");
    }
    return new KeyValue<>(record.key(), Optional.ofNullable(record.value()));
  }
}
