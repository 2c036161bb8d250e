package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.Sinks;
import dev.apus.localkafka.LocalKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A broker and an engine, which the tests of this package share. */
abstract class Rig {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Tags the tests that the build also runs on the oldest {@code kafka-clients}. */
  static final String OLDEST_CLIENTS = "oldest-clients";

  static LocalKafka broker;
  static Engine engine;
  static Kafka kafka;

  final String name = "job-" + UUID.randomUUID();
  final List<String> results = new CopyOnWriteArrayList<>();

  private final Set<String> delivered = ConcurrentHashMap.newKeySet();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    if (broker == null) {
      broker = LocalKafka.startSecured();
      Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
    }
    engine = Engine.embedded(folder);
    kafka = Kafka.at(broker.servers());
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  static KafkaProducer<String, String> producer(Map<String, Object> more) {
    Map<String, Object> settings = broker.settings();
    settings.putAll(more);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  static void send(String topic, int partition, String... values) {
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      Stream.of(values)
          .forEach(value -> producer.send(new ProducerRecord<>(topic, partition, null, value)));
    }
  }

  static KafkaSource<String> valuesOf(String topic) {
    return kafka.readValues(topic, StringDeserializer::new, Codec.STRING);
  }

  Pipeline collecting(KafkaSource<String> source) {
    Pipeline pipeline = Pipeline.named(name).parallelism(2);
    pipeline.source("in", source).sink("out", intoResults());
    return pipeline;
  }

  Sink<String, ?> intoResults() {
    return Sinks.delivering(
        Codec.STRING,
        delivery -> results.addAll(delivered.add(delivery.id()) ? delivery.records() : List.of()));
  }

  @SuppressWarnings("unchecked") // Tests wrap the sink, and so need the type of what it stages.
  static <T> KafkaSink<T> writing(Kafka to, Function<T, ProducerRecord<String, String>> toRecord) {
    return (KafkaSink<T>) to.write(StringSerializer::new, StringSerializer::new, toRecord);
  }

  static KafkaSink<String> sinkTo(String topic) {
    return writing(kafka, to(topic));
  }

  static Function<String, ProducerRecord<String, String>> to(String topic) {
    return value -> new ProducerRecord<>(topic, value);
  }

  /** A producer waits this long for a missing topic, which the broker might be making. */
  static Kafka impatient() {
    return kafka.with(Map.of("max.block.ms", 1000));
  }

  static void crash(Pipeline pipeline) {
    assertThatThrownBy(() -> catchUp(pipeline)).hasMessageContaining("crashed");
  }

  Pipeline copying(String topic, Sink<String, ?> sink) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline.source("in", valuesOf(topic)).sink("out", sink);
    return pipeline;
  }

  /** A commit is answered a moment before its markers let readers see it. */
  static void assertCommitted(String topic, String... values) {
    soon().until(() -> broker.committedValues(topic).size() >= values.length);
    assertThat(broker.committedValues(topic)).containsExactly(values);
  }

  static ConditionFactory soon() {
    return await().pollDelay(Duration.ZERO).atMost(PATIENCE);
  }

  static Job.Outcome catchUp(Pipeline pipeline) {
    try (Job job = engine.start(pipeline)) {
      job.catchUp();
      return job.await();
    }
  }
}
