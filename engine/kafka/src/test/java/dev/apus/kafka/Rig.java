package dev.apus.kafka;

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
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A broker and an engine, which the tests of this package share. */
abstract class Rig {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  static LocalKafka broker;
  static Engine engine;
  static Kafka kafka;

  final String name = "job-" + UUID.randomUUID();
  final List<String> results = new CopyOnWriteArrayList<>();

  private final Set<String> delivered = ConcurrentHashMap.newKeySet();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    broker = LocalKafka.start();
    engine = Engine.embedded(folder);
    kafka = Kafka.at(broker.servers());
  }

  @AfterAll
  static void stop() {
    engine.close();
    broker.close();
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

  static Job.Outcome catchUp(Pipeline pipeline) {
    try (Job job = engine.start(pipeline)) {
      job.catchUp();
      return job.await();
    }
  }
}
