package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;

/** What the journal keeps for Kafka stays readable, and damage to it is told. */
class StoredFormsTest {
  private static final byte[] POSITION = HexFormat.of().parseHex("0269640ad804");
  private static final byte[] RECORDS =
      HexFormat.of().parseHex("02" + "000174040e020103020301016800" + "010101000000");

  @Example
  void theFormatOfAPositionIsPinned() {
    KafkaPosition position = KafkaPosition.CODEC.fromBytes(POSITION);
    assertThat(List.of(position.topicId(), position.next(), position.end()))
        .containsExactly("id", 5L, 300L);
    assertThat(KafkaPosition.CODEC.toBytes(position)).isEqualTo(POSITION);
    assertThat(KafkaPosition.CODEC.schema())
        .hasToString("Offsets(topicId: string, next: long, end: long)");
  }

  @Example
  void aPositionKeepsItsLeaderEpochWithinThatSchema() {
    LeaderEpochOffset seen = new LeaderEpochOffset(4, Optional.of(2));
    byte[] bytes = KafkaPosition.CODEC.toBytes(new KafkaPosition("id", 5, 300, seen));
    assertThat(bytes).asHexString().isEqualTo("0669642F322F340AD804");
    KafkaPosition position = KafkaPosition.CODEC.fromBytes(bytes);
    assertThat(List.of(position.topicId(), position.seen())).containsExactly("id", seen);
    assertThat(KafkaPosition.CODEC.fromBytes(POSITION).seen()).isEqualTo(LeaderEpochOffset.upTo(5));
  }

  @Example
  void recordsOfTheFirstFormatAreRead() {
    byte[] first = RECORDS.clone();
    first[0] = 1;
    assertThat(StoredRecords.read(first))
        .usingRecursiveComparison()
        .isEqualTo(StoredRecords.read(RECORDS));
    assertThat(Codec.ofRecord(KafkaSink.Staged.class).schema())
        .hasToString("Staged(epoch: long, records: bytes)");
  }

  @Example
  void theFormatOfRecordsIsPinned() {
    List<ProducerRecord<byte[], byte[]>> records =
        List.of(
            new ProducerRecord<>(
                "t",
                2,
                7L,
                new byte[] {1},
                new byte[] {2, 3},
                List.of(new RecordHeader("h", null))),
            new ProducerRecord<>("t", null));
    StoredRecords stored = new StoredRecords();
    records.forEach(record -> stored.add(record, record.key(), record.value()));
    assertThat(stored.take()).isEqualTo(RECORDS);
    assertThat(StoredRecords.read(RECORDS)).usingRecursiveComparison().isEqualTo(records);
  }

  /** Records are not counted, so they may end after any. */
  @Example
  void recordsAreRefusedIfCutAnywhereButBetweenTwo() {
    int endOfFirst = 15;
    for (int length = 0; length < RECORDS.length; length++) {
      byte[] cut = Arrays.copyOf(RECORDS, length);
      if (length == endOfFirst) {
        assertThat(StoredRecords.read(cut)).hasSize(1);
      } else {
        assertThatThrownBy(() -> StoredRecords.read(cut), "cut at %d", length)
            .isInstanceOf(ApusException.class)
            .hasMessageContaining("Restore a copy");
      }
    }
  }

  @Example
  void aPositionIsRefusedIfCutAnywhere() {
    for (int length = 0; length < POSITION.length; length++) {
      byte[] cut = Arrays.copyOf(POSITION, length);
      assertThatThrownBy(() -> KafkaPosition.CODEC.fromBytes(cut), "cut at %d", length)
          .isInstanceOf(CodecException.class)
          .hasMessageContaining("Damaged data");
    }
  }

  @Property(seed = "1")
  void damagedRecordsAreRecordsOrAnError(@ForAll Random random) {
    byte[] bytes = damaged(RECORDS, random);
    try {
      assertThat(StoredRecords.read(bytes)).isNotEmpty().hasSizeLessThan(bytes.length);
    } catch (ApusException e) {
      assertThat(e.getMessage()).containsPattern("Restore a copy|newer release");
    }
  }

  @Property(seed = "2")
  void aDamagedPositionIsAPositionOrAnError(@ForAll Random random) {
    try {
      KafkaPosition position = KafkaPosition.CODEC.fromBytes(damaged(POSITION, random));
      assertThat(Math.min(position.next(), position.end())).isNotNegative();
    } catch (CodecException e) {
      assertThat(e).hasMessageContaining("Damaged data");
    }
  }

  @Property(seed = "3")
  void aDamagedNameIsAPartitionOrAnError(@ForAll Random random) {
    byte[] name = damaged("my-topic-123456789".getBytes(StandardCharsets.UTF_8), random);
    try {
      assertThat(KafkaAdmin.parse(new String(name, StandardCharsets.UTF_8)).partition())
          .isNotNegative();
    } catch (ApusException e) {
      assertThat(e).hasMessageContaining("is not the name of a partition");
    }
  }

  @Example
  void aSettingThatIsNoNumberIsNamed() {
    Clients clients = new Clients(Map.of("batch.size", "1MB", "request.timeout.ms", "5s"));
    assertThatThrownBy(clients::batchBytes)
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("batch.size", "1MB");
    assertThatThrownBy(clients::admin)
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("request.timeout.ms", "5s");
  }

  /** A run of 0xff makes a huge count or number. */
  private static byte[] damaged(byte[] whole, Random random) {
    byte[] bytes =
        Arrays.copyOf(
            whole, random.nextBoolean() ? whole.length : random.nextInt(whole.length + 3));
    for (int left = random.nextInt(3); left > 0 && bytes.length > 0; left--) {
      int at = random.nextInt(bytes.length);
      Arrays.fill(bytes, Math.max(0, at - random.nextInt(2) * random.nextInt(9)), at, (byte) 0xff);
      bytes[at] = (byte) random.nextInt(random.nextBoolean() ? 8 : 256);
    }
    return bytes;
  }
}
