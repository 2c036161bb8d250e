package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusKafkaJob;
import dev.apus.benchmarks.streams.StreamsCountJob;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.localkafka.LocalKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;

/** From a full topic through a count by key into another, exactly once, on a broker in this JVM. */
record KafkaCount(String name) implements Case {
  private static final int RECORDS = 12_000_000;
  private static final int KEYS = 100_000;

  @Override
  public String unit() {
    return "records/s";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS, Contender.KAFKA_STREAMS);
  }

  @Override
  public Duration extraTime() {
    return Duration.ofMinutes(2);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    try (LocalKafka broker = LocalKafka.start()) {
      String in = broker.newTopic(Generator.PARTITIONS);
      String out = broker.newTopic(Generator.PARTITIONS);
      long[] counts = fill(broker, in);
      try (AutoCloseable unused =
          contender == Contender.APUS
              ? ApusKafkaJob.start(broker.servers(), in, out, folder)
              : StreamsCountJob.start(broker.servers(), in, out, folder)) {
        long before = awaitCommitted(broker, out, RECORDS / 3);
        long began = System.nanoTime();
        double rate =
            (awaitCommitted(broker, out, RECORDS) - before) * 1e9 / (System.nanoTime() - began);
        verify(broker, out, counts);
        return rate;
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost record would keep the run from ending.
  private static long[] fill(LocalKafka broker, String topic) {
    Map<String, Object> settings = broker.settings();
    settings.put("batch.size", 256 << 10);
    long[] counts = new long[KEYS];
    Random random = new Random(1);
    try (KafkaProducer<Long, Long> producer =
        new KafkaProducer<>(settings, new LongSerializer(), new LongSerializer())) {
      random
          .ints(RECORDS, 0, KEYS)
          .forEach(key -> producer.send(new ProducerRecord<>(topic, (long) key, ++counts[key])));
    }
    return counts;
  }

  /** Transactions' markers count too, but are a few in a hundred thousand. */
  private static long awaitCommitted(LocalKafka broker, String topic, long goal) throws Exception {
    Map<TopicPartition, OffsetSpec> ends =
        partitionsOf(topic).stream()
            .collect(Collectors.toMap(one -> one, one -> OffsetSpec.latest()));
    while (true) {
      long committed =
          broker
              .admin()
              .listOffsets(ends, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
              .all()
              .get()
              .values()
              .stream()
              .mapToLong(end -> end.offset())
              .sum();
      if (committed >= goal) {
        return committed;
      }
      Thread.sleep(50);
    }
  }

  /** Each key's outputs must count from 1 up to the number of its records. */
  private static void verify(LocalKafka broker, String topic, long[] expected) {
    Map<String, Object> settings = broker.settings();
    settings.putAll(
        Map.of(
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "max.poll.records",
            10_000));
    long[] counts = new long[KEYS];
    try (KafkaConsumer<Long, Long> consumer =
        new KafkaConsumer<>(settings, new LongDeserializer(), new LongDeserializer())) {
      consumer.assign(partitionsOf(topic));
      for (long read = 0; read < RECORDS; ) {
        for (ConsumerRecord<Long, Long> output : consumer.poll(Duration.ofSeconds(1))) {
          if (output.value() != ++counts[output.key().intValue()]) {
            throw new IllegalStateException(
                "Wrong result: key " + output.key() + " skips or repeats a count.");
          }
          read++;
        }
      }
    }
    if (!Arrays.equals(counts, expected)) {
      throw new IllegalStateException("Wrong result: the final counts are not those of the input.");
    }
  }

  private static List<TopicPartition> partitionsOf(String topic) {
    return IntStream.range(0, Generator.PARTITIONS)
        .mapToObj(index -> new TopicPartition(topic, index))
        .toList();
  }
}
