package dev.apus.kafka;

import dev.apus.ApusException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka's clients from the user's settings. */
record Clients(Map<String, Object> settings) {
  /** How long a broker may keep a subtask waiting before that counts as an outage. */
  static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Map<String, Object> READING =
      Map.of(
          "isolation.level",
          "read_committed",
          "enable.auto.commit",
          false,
          "auto.offset.reset",
          "none");
  private static final Map<String, Object> WRITING =
      Map.of("enable.idempotence", true, "acks", "all");

  Clients with(Map<String, ?> more) {
    more.forEach(
        (name, value) -> {
          Object fixed = READING.getOrDefault(name, WRITING.get(name));
          if (name.equals("transactional.id")
              || (fixed != null && !fixed.toString().equals(String.valueOf(value)))) {
            throw new ApusException(
                "Kafka's setting " + name + " is Apus's to choose, for exactly-once. Remove it.");
          }
        });
    return new Clients(merged(settings, more));
  }

  /** Unless the user has said otherwise, this is the group that lag tools see. */
  String groupOr(String fallback) {
    return String.valueOf(settings.getOrDefault("group.id", fallback));
  }

  Admin admin() {
    int request = (int) requestTimeout().toMillis();
    return Admin.create(
        merged(Map.of("request.timeout.ms", request, "default.api.timeout.ms", request), settings));
  }

  KafkaConsumer<byte[], byte[]> consumer() {
    return consumerWith(READING);
  }

  /** It also gives what was aborted, and does not stop at an open transaction. */
  KafkaConsumer<byte[], byte[]> consumerOfUncommitted() {
    return consumerWith(merged(READING, Map.of("isolation.level", "read_uncommitted")));
  }

  private KafkaConsumer<byte[], byte[]> consumerWith(Map<String, Object> fixed) {
    // A partition that is resumed waits for the fetch that is under way.
    Map<String, Object> defaults =
        Map.of(
            "fetch.max.wait.ms",
            50,
            "max.poll.records",
            8192,
            "allow.auto.create.topics",
            false,
            "default.api.timeout.ms",
            (int) PATIENCE.toMillis());
    Map<String, Object> all = merged(merged(defaults, settings), fixed);
    all.remove("group.id");
    all.remove("group.protocol");
    return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  KafkaProducer<byte[], byte[]> producer(String transactionalId, int batchBytes) {
    // A whole epoch is sent at once, and its flush ends the lingering.
    Map<String, Object> defaults =
        Map.of("linger.ms", 50, "max.block.ms", PATIENCE.toMillis(), "retry.backoff.ms", 10);
    Map<String, Object> all = merged(merged(defaults, settings), WRITING);
    all.put("transactional.id", transactionalId);
    all.put("batch.size", batchBytes);
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }

  Duration requestTimeout() {
    return Duration.ofMillis(intSetting("request.timeout.ms", PATIENCE.toMillis()));
  }

  int batchBytes() {
    return intSetting("batch.size", 256 << 10);
  }

  /** The default is Kafka's. */
  Duration transactionTimeout() {
    return Duration.ofMillis(intSetting("transaction.timeout.ms", 60_000));
  }

  /** The settings may hold passwords. */
  @Override
  public String toString() {
    return "Kafka at " + settings.get("bootstrap.servers");
  }

  private int intSetting(String name, Object fallback) {
    String text = String.valueOf(settings.getOrDefault(name, fallback));
    try {
      return (Integer) ConfigDef.parseType(name, text, ConfigDef.Type.INT);
    } catch (ConfigException e) {
      throw KafkaFailures.explain(this, e);
    }
  }

  private static Map<String, Object> merged(Map<String, ?> under, Map<String, ?> over) {
    Map<String, Object> all = new HashMap<>(under);
    all.putAll(over);
    return all;
  }
}
