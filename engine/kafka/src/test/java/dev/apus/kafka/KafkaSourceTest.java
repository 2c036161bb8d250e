package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaSourceTest extends Rig {
  private final String topic = broker.newTopic(2);
  private final TopicPartition first = new TopicPartition(topic, 0);

  @Test
  @Tag(OLDEST_CLIENTS)
  void q1OnlyCommittedRecordsAreReadAndABoundedJobFinishes() {
    try (KafkaProducer<String, String> producer = transactional()) {
      transact(producer, true, "a", "b");
      transact(producer, false, "c");
      transact(producer, true, "d");
      transact(producer, false, "e");
    }
    await().until(() -> broker.committedValues(topic).size() == 3);
    try (Job job = engine.start(collecting(valuesOf(topic).bounded()))) {
      assertThat(job.await()).isEqualTo(Job.Outcome.FINISHED);
    }
    assertThat(results).containsExactly("a", "b", "d");
  }

  @Test
  @Tag(OLDEST_CLIENTS)
  void q2GapsBetweenOffsetsAreNoLossEvenOnceTheyAreDeleted() throws Exception {
    Pipeline pipeline =
        collecting(
            kafka.read(
                List.of(topic),
                StringDeserializer::new,
                StringDeserializer::new,
                Codec.STRING,
                record -> "at " + record.offset()));
    try (KafkaProducer<String, String> producer = transactional()) {
      send(topic, 0, "first");
      transact(producer, false, "aborted");
      send(topic, 0, "second");
      transact(producer, false, "aborted", "aborted", "aborted");
      await().until(() -> committedEnd() == 8);
      catchUp(pipeline);
      deleteBefore(8);
      send(topic, 0, "third");
    }
    catchUp(pipeline);
    assertThat(results).containsExactly("at 0", "at 3", "at 8");
  }

  @Test
  @Tag(OLDEST_CLIENTS)
  void q5TheGroupShowsNoLagAndOnlyNewRecordsAreRead() throws Exception {
    send(topic, 0, "0", "1", "2", "3", "4");
    catchUp(collecting(valuesOf(topic)));
    assertThat(
            broker
                .admin()
                .listConsumerGroupOffsets("apus-" + name + "-in")
                .partitionsToOffsetAndMetadata()
                .get()
                .get(first)
                .offset())
        .isEqualTo(5);
    send(topic, 0, "5");
    catchUp(collecting(valuesOf(topic)));
    assertThat(results).containsExactly("0", "1", "2", "3", "4", "5");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void q6ANewPartitionIsReadFromItsStart(boolean whileRunning) throws Exception {
    send(topic, 0, "old");
    catchUp(collecting(valuesOf(topic).fromEnd()));
    Pipeline rescaled = collecting(valuesOf(topic).fromEnd()).parallelism(3);
    Job running = whileRunning ? engine.start(rescaled) : null;
    broker.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(3))).all().get();
    send(topic, 2, "x", "y");
    try (Job job = whileRunning ? running : engine.start(rescaled)) {
      await().atMost(PATIENCE).until(() -> job.status().read() >= 2);
    }
    assertThat(results).containsExactly("x", "y");
  }

  @Test
  void q7APartitionThatGaveNothingKeepsItsStart() {
    send(topic, 1, "old");
    catchUp(collecting(valuesOf(topic).fromEnd()));
    send(topic, 0, "y");
    catchUp(collecting(valuesOf(topic).fromEnd()));
    send(topic, 1, "z");
    catchUp(collecting(valuesOf(topic).fromEnd()));
    assertThat(results).containsExactly("y", "z");
  }

  @Test
  @Tag(OLDEST_CLIENTS)
  void q8DeletedRecordsFailTheJobUnlessTheyMayBeSkipped() throws Exception {
    send(topic, 0, "0", "1", "2", "3");
    catchUp(collecting(valuesOf(topic)));
    send(topic, 0, "4", "5", "6", "7", "8", "9", "10", "11");
    deleteBefore(9);
    assertThatThrownBy(() -> catchUp(collecting(valuesOf(topic))))
        .hasMessageContainingAll(topic + "-0", "Offsets 4 to 8");

    List<KafkaSource.Gap> gaps = new CopyOnWriteArrayList<>();
    catchUp(collecting(valuesOf(topic).skippingDeleted(gaps::add)));
    assertThat(gaps).containsExactly(new KafkaSource.Gap(topic + "-0", 4, 8));
    assertThat(results).containsExactly("0", "1", "2", "3", "9", "10", "11");
  }

  @Test
  void aStartAtATimeAndAWatermarkForEachPartition() {
    long base = System.currentTimeMillis() / 1000 * 1000 - 100_000;
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      LongStream.of(-1, 50_000, 50_001)
          .forEach(time -> producer.send(new ProducerRecord<>(topic, 0, base + time, null, "")));
      LongStream.of(-2, 0, 1, 2)
          .forEach(time -> producer.send(new ProducerRecord<>(topic, 1, base + time, null, "")));
    }
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .source(
            "in",
            kafka
                .read(
                    List.of(topic),
                    StringDeserializer::new,
                    StringDeserializer::new,
                    Codec.LONG,
                    ConsumerRecord::timestamp)
                .since(Instant.ofEpochMilli(base))
                .bounded())
        .watermarks(Watermarks.ofMillis(time -> time, Duration.ZERO))
        .keyBy(time -> 0, Codec.INT)
        .window(Windows.tumbling(Duration.ofSeconds(1)))
        .reduce("latest", Math::max)
        .map("text", Codec.STRING, result -> String.valueOf(result.value() - base))
        .sink("out", intoResults());
    try (Job job = engine.start(pipeline)) {
      job.await();
      assertThat(List.of(job.status().read(), job.status().late())).containsExactly(5L, 0L);
    }
    assertThat(results).containsExactly("2", "50001");
  }

  @Test
  void aRecordThatCannotBeDecodedFailsTheJobOrIsRejectedWithItsPosition() {
    send(topic, 0, "12345678", "oops", "12345678");
    KafkaSource<Long> numbers =
        kafka.readValues(topic, LongDeserializer::new, Codec.LONG).bounded();
    Pipeline strict = Pipeline.named(name + "-strict");
    strict.source("in", numbers).sink("out", Sinks.discarding());
    assertThatThrownBy(() -> catchUp(strict)).hasMessageContainingAll(topic + "-0:1", "rejected()");

    Pipeline lenient = Pipeline.named(name);
    lenient
        .source("in", numbers)
        .rejected()
        .map("text", Codec.STRING, bad -> bad.partition() + ":" + bad.offset() + " " + bad.text())
        .sink("out", intoResults());
    assertThat(catchUp(lenient)).isEqualTo(Job.Outcome.FINISHED);
    assertThat(results).containsExactly(topic + "-0:1 oops");
  }

  @Test
  void aTopicThatWasMadeAnewIsNotReadOn() throws Exception {
    send(topic, 0, "old");
    catchUp(collecting(valuesOf(topic)));
    broker.admin().deleteTopics(List.of(topic)).all().get();
    await()
        .ignoreExceptions()
        .until(
            () ->
                broker
                        .admin()
                        .createTopics(List.of(new NewTopic(topic, 2, (short) 1)))
                        .topicId(topic)
                        .get()
                    != null);
    send(topic, 0, "a", "b");
    assertThatThrownBy(() -> catchUp(collecting(valuesOf(topic))))
        .hasMessageContaining("made anew");
  }

  @Test
  void aTopicThatWasDeletedIsNotWaitedFor() throws Exception {
    Kafka hasty = kafka.with(Map.of("request.timeout.ms", 2000));
    Pipeline pipeline = collecting(hasty.readValues(topic, StringDeserializer::new, Codec.STRING));
    catchUp(pipeline);
    broker.admin().deleteTopics(List.of(topic)).all().get();
    soon().until(() -> !broker.admin().listTopics().names().get().contains(topic));
    assertThatThrownBy(() -> catchUp(pipeline)).hasMessageContainingAll("lacks a topic", topic);
  }

  @Test
  void aSubtaskReadsMorePartitionsThanItKeepsReadersFor() throws Exception {
    String wide = broker.newTopic(100);
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      IntStream.range(0, 20_000)
          .forEach(n -> producer.send(new ProducerRecord<>(wide, n % 100, null, "" + n)));
    }
    assertThat(endsOf(wide, 100)).as("the records that the broker took").isEqualTo(20_000);
    catchUp(collecting(valuesOf(wide)).parallelism(1));
    assertThat(List.of(results.size(), Set.copyOf(results).size())).containsOnly(20_000);
  }

  @Test
  void mistakesInTheSettingsAreNamed() {
    assertThatThrownBy(() -> catchUp(collecting(valuesOf("absent"))))
        .hasMessageContainingAll("absent", "Create it");
    assertThatThrownBy(() -> kafka.with(Map.of("isolation.level", "read_uncommitted")))
        .hasMessageContaining("isolation.level");
    Kafka secured = kafka.with(Map.of("security.protocol", "NO_SUCH"));
    assertThatThrownBy(
            () ->
                catchUp(
                    collecting(secured.readValues(topic, StringDeserializer::new, Codec.STRING))))
        .hasMessageContaining("security.protocol");
  }

  private KafkaProducer<String, String> transactional() {
    KafkaProducer<String, String> producer = producer(Map.of("transactional.id", name));
    producer.initTransactions();
    return producer;
  }

  private void transact(KafkaProducer<String, String> producer, boolean commits, String... values) {
    producer.beginTransaction();
    Stream.of(values).forEach(value -> producer.send(new ProducerRecord<>(topic, 0, null, value)));
    producer.flush();
    if (commits) {
      producer.commitTransaction();
    } else {
      producer.abortTransaction();
    }
    // The marker is written a moment later.
    await()
        .pollDelay(Duration.ZERO)
        .until(() -> committedEnd() == endAt(IsolationLevel.READ_UNCOMMITTED));
  }

  private static long endsOf(String topic, int partitions) throws Exception {
    Map<TopicPartition, OffsetSpec> all = new HashMap<>();
    IntStream.range(0, partitions)
        .forEach(index -> all.put(new TopicPartition(topic, index), OffsetSpec.latest()));
    return broker.admin().listOffsets(all).all().get().values().stream()
        .mapToLong(end -> end.offset())
        .sum();
  }

  private long committedEnd() throws Exception {
    return endAt(IsolationLevel.READ_COMMITTED);
  }

  private long endAt(IsolationLevel level) throws Exception {
    return broker
        .admin()
        .listOffsets(Map.of(first, OffsetSpec.latest()), new ListOffsetsOptions(level))
        .partitionResult(first)
        .get()
        .offset();
  }

  private void deleteBefore(long offset) throws Exception {
    broker.admin().deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(offset))).all().get();
  }
}
