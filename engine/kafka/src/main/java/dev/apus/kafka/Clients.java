package dev.apus.kafka;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka's clients from the user's settings, and says what their failures mean. */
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
    int millis = (int) PATIENCE.toMillis();
    int request =
        Integer.parseInt(String.valueOf(settings.getOrDefault("request.timeout.ms", millis)));
    return Admin.create(
        merged(Map.of("request.timeout.ms", request, "default.api.timeout.ms", request), settings));
  }

  KafkaConsumer<byte[], byte[]> consumer() {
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
    Map<String, Object> all = merged(merged(defaults, settings), READING);
    all.remove("group.id");
    return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  KafkaProducer<byte[], byte[]> producer(String transactionalId) {
    // A whole epoch is sent at once, and its commit ends the lingering.
    Map<String, Object> defaults =
        Map.of(
            "batch.size",
            256 << 10,
            "linger.ms",
            50,
            "max.block.ms",
            PATIENCE.toMillis(),
            "retry.backoff.ms",
            10);
    Map<String, Object> all = merged(merged(defaults, settings), WRITING);
    all.put("transactional.id", transactionalId);
    return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
  }

  int maxRequestBytes() {
    Object usual =
        ProducerConfig.configDef().defaultValues().get(ProducerConfig.MAX_REQUEST_SIZE_CONFIG);
    return Integer.parseInt(
        String.valueOf(settings.getOrDefault(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, usual)));
  }

  <T> T await(Future<T> answer) throws InterruptedException {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw explain(requireNonNull(e.getCause()));
    }
  }

  /** What is neither an outage nor a mistake is left for the engine to try a few times. */
  RuntimeException explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String text = String.valueOf(cause.getMessage()).replaceFirst("\\.$", "");
      if (cause instanceof UnknownTopicOrPartitionException) {
        return new UnavailableException(this + " lacks a topic: " + text + ". Create it.", failure);
      }
      // A broker's name may resolve only while it is up.
      if (cause instanceof RetriableException || text.startsWith("No resolvable bootstrap")) {
        return new UnavailableException(this + " is unavailable: " + text + ".", failure);
      }
      if (cause instanceof AuthenticationException || cause instanceof AuthorizationException) {
        return new ApusException(
            this + " refuses this client: " + text + ". Check its credentials and rights.",
            failure);
      }
      if (cause instanceof RecordTooLargeException
          || cause instanceof RecordBatchTooLargeException) {
        return new ApusException(
            this
                + " refuses a record: "
                + text
                + ". Raise the topic's max.message.bytes, and start the job again.",
            failure);
      }
      if (cause instanceof ConfigException
          || cause instanceof InvalidTopicException
          || cause instanceof InvalidRecordException) {
        return new ApusException(
            this
                + " cannot be used like this: "
                + text
                + ". Correct that, and start the job again.",
            failure);
      }
    }
    return failure instanceof RuntimeException unchecked ? unchecked : new KafkaException(failure);
  }

  /** Whether a serializer failed for want of another system, such as a registry of schemas. */
  static boolean isOutage(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof RetriableException
          || cause instanceof UnavailableException
          || cause instanceof SocketException
          || cause instanceof SocketTimeoutException
          || cause instanceof UnknownHostException) {
        return true;
      }
    }
    return false;
  }

  /** The settings may hold passwords. */
  @Override
  public String toString() {
    return "Kafka at " + settings.get("bootstrap.servers");
  }

  private static Map<String, Object> merged(Map<String, ?> under, Map<String, ?> over) {
    Map<String, Object> all = new HashMap<>(under);
    all.putAll(over);
    return all;
  }
}
