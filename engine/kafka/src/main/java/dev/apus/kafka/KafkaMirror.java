package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** See {@link Kafka#mirror}. */
record KafkaMirror<T>(String topic, KafkaSink<T> records) implements Sink<T, KafkaSink.Staged> {
  /** Some serializers write null as a value, which would keep a deleted row for good. */
  record KeepingTombstones<V>(Serializer<V> values) implements Serializer<V> {
    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
      values.configure(settings, isKey);
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable V value) {
      return value == null ? null : values.serialize(topic, value);
    }

    @Override
    public byte @Nullable [] serialize(String topic, Headers headers, @Nullable V value) {
      return value == null ? null : values.serialize(topic, headers, value);
    }

    @Override
    public void close() {
      values.close();
    }
  }

  @Override
  public Codec<KafkaSink.Staged> stagedCodec() {
    return records.stagedCodec();
  }

  @Override
  public boolean readsPositions() {
    return records.readsPositions();
  }

  @Override
  public SinkWriter<T, KafkaSink.Staged> open(SinkContext context) throws InterruptedException {
    checkIsCompacted(context);
    return records.open(context);
  }

  @Override
  public void clear(SinkContext context) throws InterruptedException {
    checkIsCompacted(context);
    try (TopicClearing clearing = new TopicClearing(records.clients(), topic, context)) {
      clearing.run();
    }
  }

  private void checkIsCompacted(SinkContext context) throws InterruptedException {
    try (KafkaAdmin admin = new KafkaAdmin(records.clients())) {
      Optional<String> policy = admin.settingOf(topic, TopicConfig.CLEANUP_POLICY_CONFIG);
      if (policy.filter(given -> !given.equals(TopicConfig.CLEANUP_POLICY_COMPACT)).isPresent()) {
        throw new ApusException(
            "Topic '%s' has cleanup.policy=%s, so it would lose the rows of mirror '%s' as they get old. Set that to compact."
                .formatted(topic, policy.get(), context.step()));
      }
    }
  }
}
