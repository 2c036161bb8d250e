package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** An epoch's serialized records, as the journal keeps them. A change of this is one of format. */
final class StoredRecords {
  /** Format 1 has the same layout, but does not {@linkplain #followsMark follow a mark}. */
  private static final int FORMAT = 2;

  private static final long ABSENT = -1;

  private final Encoder out = new Encoder();
  private String topic = "";

  void add(ProducerRecord<byte[], byte[]> record) {
    add(record, record.key(), record.value());
  }

  /** Its topic is spelled out only if it differs from the last. */
  void add(ProducerRecord<?, ?> record, byte @Nullable [] key, byte @Nullable [] value) {
    if (out.size() == 0) {
      out.writeByte(FORMAT);
    }
    boolean isSameTopic = record.topic().equals(topic);
    out.writeBoolean(isSameTopic);
    if (!isSameTopic) {
      topic = record.topic();
      out.writeString(topic);
    }
    out.writeLong(record.partition() == null ? ABSENT : record.partition());
    out.writeLong(record.timestamp() == null ? ABSENT : record.timestamp());
    writeNullable(key);
    writeNullable(value);
    Header[] headers = record.headers().toArray();
    out.writeCount(headers.length);
    for (Header header : headers) {
      out.writeString(header.key());
      writeNullable(header.value());
    }
  }

  int size() {
    return out.size();
  }

  byte[] take() {
    byte[] bytes = out.toByteArray();
    out.reset();
    topic = "";
    return bytes;
  }

  /**
   * Whether the first record's topic was sure to have a {@linkplain MarkStore mark} at the staging.
   */
  static boolean followsMark(byte[] bytes) {
    return bytes[0] > 1;
  }

  /** There is at least one, since an empty epoch is not staged. */
  static List<ProducerRecord<byte[], byte[]>> read(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    try {
      int format = in.readByte();
      if (format > FORMAT) {
        throw new ApusException(
            "Records for Kafka were staged by a newer release of Apus. Use that release.");
      }
      require(format >= 1, "format");
      List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
      String topic = "";
      do {
        topic = in.readBoolean() ? topic : in.readString();
        records.add(readRecord(topic, in));
      } while (in.hasMore());
      return records;
    } catch (CodecException e) {
      throw new ApusException(
          "The records that were staged for Kafka cannot be read (%s). Restore a copy of the job."
              .formatted(e.getMessage()),
          e);
    }
  }

  private static ProducerRecord<byte[], byte[]> readRecord(String topic, Decoder in) {
    int partition = in.readInt();
    long timestamp = in.readLong();
    require(partition >= ABSENT, "partition");
    require(timestamp >= ABSENT, "timestamp");
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            topic,
            partition == ABSENT ? null : partition,
            timestamp == ABSENT ? null : timestamp,
            readNullable(in),
            readNullable(in));
    for (int left = in.readCount(); left > 0; left--) {
      record.headers().add(in.readString(), readNullable(in));
    }
    return record;
  }

  private static void require(boolean isValid, String what) {
    if (!isValid) {
      throw new CodecException("Damaged data: the " + what + " is out of range");
    }
  }

  private void writeNullable(byte @Nullable [] bytes) {
    out.writeCount(bytes == null ? 0 : bytes.length + 1);
    if (bytes != null) {
      out.writeRaw(bytes, 0, bytes.length);
    }
  }

  private static byte @Nullable [] readNullable(Decoder in) {
    int length = in.readCount() - 1;
    return length < 0 ? null : in.readRaw(length);
  }
}
