package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.SinkContext;
import dev.apus.kafka.CrashingSink.Crash;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KafkaSinkTest extends Rig {
  private final String in = broker.newTopic(1);
  private final String out = broker.newTopic(1);
  private final AtomicReference<SinkContext> context = new AtomicReference<>();

  @Test
  @Tag(OLDEST_CLIENTS)
  void theClientIsTheOneThatTheBuildMeansToTest() {
    assertThat(KafkaProducer.class.getProtectionDomain().getCodeSource().getLocation().getPath())
        .endsWith("kafka-clients-" + System.getProperty("apus.clientsVersion") + ".jar");
  }

  @Test
  void aThrottledSinkGetsOn() throws Exception {
    ClientQuotaEntity client = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, name));
    ClientQuotaAlteration.Op rate = new ClientQuotaAlteration.Op("producer_byte_rate", 100_000.0);
    broker
        .admin()
        .alterClientQuotas(List.of(new ClientQuotaAlteration(client, List.of(rate))))
        .all()
        .get();
    send(in, 0, Collections.nCopies(13, "x").toArray(String[]::new));
    // The quota is a mean over ten seconds, so this is held up for three, well beyond the limit.
    Kafka throttled = kafka.with(Map.of("client.id", name, "max.block.ms", 1000));
    List<String> calls = new CopyOnWriteArrayList<>();
    KafkaSink<String> sink =
        writing(
            throttled,
            x -> {
              calls.add("write");
              return new ProducerRecord<>(out, x.repeat(100_000));
            });
    catchUp(copying(in, new CrashingSink(sink, Crash.NONE, opened -> calls.add("open"))));
    soon().until(() -> broker.committed(out).size() == 13);
    assertThat(calls.stream().dropWhile("open"::equals)).hasSize(13).containsOnly("write");
  }

  @Test
  void q3WhatAnAbortedTransactionHeldIsWrittenAgainFromTheJournal() throws Exception {
    send(in, 0, "a", "b");
    assertThatThrownBy(() -> catchUp(copying(Crash.BEFORE_PUBLISHING)))
        .hasMessageContaining("crashed");
    // The crashed writer had sent them, and its transaction runs out.
    String id = String.join("-", "apus", name, context.get().jobId(), "out", "0");
    try (KafkaProducer<String, String> crashed =
        producer(Map.of("transactional.id", id, "transaction.timeout.ms", 1000))) {
      crashed.initTransactions();
      crashed.beginTransaction();
      crashed.send(new ProducerRecord<>(out, "a")).get();
      crashed.send(new ProducerRecord<>(out, "b")).get();
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  broker
                      .admin()
                      .describeTransactions(List.of(id))
                      .description(id)
                      .get()
                      .state()
                      .toString()
                      .equals("CompleteAbort"));
    }
    catchUp(copying(Crash.NONE));
    assertOutput("a", "b");
  }

  @Test
  @Tag(OLDEST_CLIENTS)
  void q4AnEpochThatKafkaHasIsNotWrittenAgainHoweverOftenItIsRestored() {
    send(in, 0, "a", "b");
    for (int crash = 0; crash < 2; crash++) {
      assertThatThrownBy(() -> catchUp(copying(Crash.AFTER_PUBLISHING)))
          .hasMessageContaining("crashed");
    }
    send(in, 0, "c");
    catchUp(copying(Crash.NONE));
    send(in, 0, "d");
    catchUp(copying(Crash.NONE).parallelism(2));
    assertOutput("a", "b", "c", "d");
  }

  @Test
  void keysHeadersTimesAndTombstonesPassThrough() {
    long time = System.currentTimeMillis() - 1234;
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      producer.send(
          new ProducerRecord<>(
              in, 0, time, "key", null, List.of(new RecordHeader("trace", new byte[] {7}))));
    }
    record Event(String key, long time, byte[] trace) {}
    Pipeline pipeline = Pipeline.named(name);
    pipeline
        .source(
            "in",
            kafka.read(
                List.of(in),
                StringDeserializer::new,
                StringDeserializer::new,
                Codec.ofRecord(Event.class),
                record ->
                    new Event(
                        record.key(),
                        record.timestamp(),
                        record.headers().lastHeader("trace").value())))
        .sink(
            "out",
            kafka.write(
                StringSerializer::new,
                StringSerializer::new,
                (Event event) ->
                    new ProducerRecord<String, String>(
                        out,
                        null,
                        event.time,
                        event.key,
                        null,
                        List.of(new RecordHeader("trace", event.trace)))));
    catchUp(pipeline);
    assertOutput((String) null);
    ConsumerRecord<String, String> copy = broker.committed(out).get(0);
    assertThat(List.of(copy.key(), copy.timestamp(), copy.headers().lastHeader("trace").value()[0]))
        .containsExactly("key", time, (byte) 7);
  }

  @Test
  void aRecordThatIsTooLargeIsRefusedWithItsPosition() {
    send(in, 0, "x");
    Pipeline pipeline = Pipeline.named(name);
    pipeline
        .source("in", valuesOf(in))
        .map("grow", Codec.STRING, text -> text.repeat(2 << 20))
        .sink("out", sinkTo(out));
    assertThatThrownBy(() -> catchUp(pipeline))
        .hasMessageContainingAll(in + "-0:0", "max.request.size");
  }

  @Test
  void aTopicThatCannotExistIsRefusedWhileTheJobCanStillBeCorrected() {
    send(in, 0, "a");
    assertThatThrownBy(() -> catchUp(copying(in, sinkTo("no spaces"))))
        .hasMessageContainingAll(in + "-0:0", "'no spaces', which cannot be a topic's name");
    catchUp(copying(in, sinkTo(out)));
    assertOutput("a");
  }

  @Test
  void aBrokerThatIsDownIsWaitedForAndShown() {
    send(in, 0, "a");
    try (Job job = engine.start(copying(Crash.NONE))) {
      assertOutput("a");
      broker.stopBroker();
      try {
        await()
            .atMost(PATIENCE)
            .until(() -> job.status().outages().toString().contains("is unavailable"));
      } finally {
        broker.restartBroker();
      }
      send(in, 0, "b");
      assertOutput("a", "b");
      await().atMost(PATIENCE).until(() -> job.status().outages().isEmpty());
    }
  }

  private void assertOutput(String... values) {
    assertCommitted(out, values);
  }

  private Pipeline copying(Crash crash) {
    return copying(in, new CrashingSink(sinkTo(out), crash, context::set));
  }
}
