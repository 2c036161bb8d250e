package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.BadRecord;
import dev.apus.kafka.FirstFormatSink.Progress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No record that Kafka refuses leaves a job without a way on. */
class RefusalsTest extends Rig {
  private static final Map<String, String> STRICT =
      Map.of("cleanup.policy", "compact", "max.message.bytes", "100000");

  private final String in = broker.newTopic(1);
  private final String out = broker.newTopic(1, STRICT);

  @ParameterizedTest
  @CsvSource({
    "timestamp, out of range",
    "null-key, without key",
    "size, larger than",
    "partition, which has only 1",
    "topic, does not exist",
    "function, cannot be serialized"
  })
  void aRefusedRecordIsNamedAndCorrectingTheSinkHelps(String flaw, String reason) {
    send(in, 0, "a", flaw, "b");
    assertThatThrownBy(() -> catchUp(copying(in, writing(impatient(), this::flawed))))
        .hasMessageContainingAll("from " + in + "-0:1,", reason);
    catchUp(copying(in, writing(kafka, value -> new ProducerRecord<>(out, value, value))));
    assertCommitted(out, "a", flaw, "b");
  }

  @Test
  @Tag(OLDEST_CLIENTS)
  void onlyTheRecordsWithAFlawAreSetAside() {
    String rejects = broker.newTopic(1, Map.of("max.message.bytes", "100000"));
    List<String> flaws = List.of("timestamp", "null-key", "size", "partition", "function");
    List<String> values =
        IntStream.range(0, 3000)
            .mapToObj(n -> n % 300 == 7 ? flaws.get(n / 300 % 5) : n + " ".repeat(100))
            .toList();
    send(in, 0, values.toArray(String[]::new));
    catchUp(copying(in, writing(kafka.rejectingTo(rejects), this::flawed)));
    assertCommitted(
        out, values.stream().filter(value -> !flaws.contains(value)).toArray(String[]::new));
    soon().until(() -> broker.committed(rejects).size() >= 10);
    List<ConsumerRecord<String, String>> rejected = broker.committed(rejects);
    assertThat(rejected)
        .map(record -> header(record, "apus.source"))
        .isEqualTo(IntStream.range(0, 10).mapToObj(n -> in + "-0:" + (300 * n + 7)).toList());
    assertThat(rejected.get(1).value()).isEqualTo("null-key");
    assertThat(header(rejected.get(1), "apus.reason")).contains("without key");
    assertThat(header(rejected.get(1), "apus.topic")).isEqualTo(out);
    assertThat(rejected.get(2).value()).hasSize(BadRecord.MAX_TEXT);
    assertThat(header(rejected.get(2), "apus.cut")).isEqualTo("true");
  }

  @Test
  @Tag(OLDEST_CLIENTS)
  void aSmallRecordIsNotBlamedWithTheLargeOneBeforeIt() {
    String rejects = broker.newTopic(1);
    send(in, 0, "a", "size", "b");
    catchUp(copying(in, writing(kafka.rejectingTo(rejects), this::flawed)));
    assertCommitted(out, "a", "b");
    assertCommitted(rejects, "v".repeat(200_000));
  }

  @Test
  void aMistypedTopicIsNoRecordsFlaw() {
    send(in, 0, "topic");
    assertThatThrownBy(
            () -> catchUp(copying(in, writing(impatient().rejectingTo(out), this::flawed))))
        .hasMessageContainingAll("'absent', which does not exist", "create the topic");
  }

  @Test
  void aRecordThatIsStagedAlreadyCanBeSetAsideWithoutADrain() {
    send(in, 0, "a");
    crash(copying(in, new FirstFormatSink(out, Progress.CONNECTED, id -> {})));
    send(in, 0, "b");
    KafkaSink<String> corrected = writing(kafka, this::flawed);
    assertThatThrownBy(() -> catchUp(copying(in, corrected)))
        .hasMessageContainingAll("without key", "staged already", "rejectingTo");
    assertThatThrownBy(() -> catchUp(copying(in, writing(kafka.rejectingTo(out), this::flawed))))
        .hasMessageContaining("a topic that takes any record");
    String rejects = broker.newTopic(1);
    catchUp(copying(in, writing(kafka.rejectingTo(rejects), this::flawed)));
    assertCommitted(rejects, "a");
    assertCommitted(out, "b");
  }

  private ProducerRecord<String, String> flawed(String value) {
    return switch (value) {
      case "timestamp" ->
          new ProducerRecord<>(out, null, System.currentTimeMillis() + 7_200_000, "k", value);
      case "null-key" -> new ProducerRecord<>(out, value);
      case "size" -> new ProducerRecord<>(out, "k", "v".repeat(200_000));
      case "partition" -> new ProducerRecord<>(out, 7, "k", value);
      case "topic" -> new ProducerRecord<>("absent", "k", value);
      case "function" -> throw new IllegalArgumentException(value);
      default -> new ProducerRecord<>(out, value, value);
    };
  }

  private static String header(ConsumerRecord<?, ?> record, String name) {
    return new String(record.headers().lastHeader(name).value(), StandardCharsets.UTF_8);
  }
}
