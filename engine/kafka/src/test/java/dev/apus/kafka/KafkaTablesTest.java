package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Compacted topics as the source and the mirror of a table. */
class KafkaTablesTest extends Rig {
  private static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");

  private final String in = broker.newTopic(2, COMPACTED);

  @Test
  void tombstonesDeleteAndDeletesAreTombstonesWhateverTheSerializerMakesOfNull() {
    String out = broker.newTopic(1, COMPACTED);
    put("a", "1");
    put("b", "2");
    catchUp(mirroring(in, out));
    put("a", null);
    put("b", "3");
    put("never", null);
    catchUp(mirroring(in, out));

    soon().until(() -> broker.committed(out).size() >= 4);
    assertThat(broker.committed(out))
        .extracting(
            record -> record.key() + "=" + Optional.ofNullable(record.value()).orElse("tombstone"))
        .containsExactlyInAnyOrder("a=1", "b=2", "a=tombstone", "b=3")
        .containsSubsequence("a=1", "a=tombstone")
        .containsSubsequence("b=2", "b=3");
  }

  @Test
  void aTopicThatForgetsByAgeIsRefusedAsAMirror() {
    String out = broker.newTopic(1, Map.of("cleanup.policy", "compact,delete"));
    assertThatThrownBy(() -> catchUp(mirroring(in, out)))
        .hasMessageContaining("cleanup.policy=compact,delete");
  }

  @Test
  void aRecordWithoutAKeyIsABadRecord() {
    String plain = broker.newTopic(1);
    send(plain, 0, "keyless");
    assertThatThrownBy(() -> catchUp(mirroring(plain, in))).hasMessageContaining("it has no key");
  }

  private Pipeline mirroring(String from, String to) {
    Serializer<String> nullAsText =
        (topic, value) -> String.valueOf(value).getBytes(StandardCharsets.UTF_8);
    Pipeline pipeline = Pipeline.named(name).parallelism(2);
    pipeline
        .source(
            "in",
            kafka.readUpserts(
                from, StringDeserializer::new, Codec.STRING, StringDeserializer::new, Codec.STRING))
        .keyBy(KeyValue::key, Codec.STRING)
        .toTable("rows", Codec.STRING, KeyValue::value)
        .mirror("out", kafka.mirror(to, StringSerializer::new, () -> nullAsText));
    return pipeline;
  }

  private void put(String key, String value) {
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      producer.send(new ProducerRecord<>(in, key, value));
    }
  }
}
