package dev.apus.kafka;

import dev.apus.ApusException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** An epoch's serialized records, as the journal keeps them. A change of this is one of format. */
final class StoredRecords {
  private static final int FORMAT = 1;
  private static final long ABSENT = -1;

  private final Encoder out = new Encoder();
  private String topic = "";

  /** Returns the size of the record. Its topic is spelled out only if it differs from the last. */
  int add(ProducerRecord<?, ?> record, byte @Nullable [] key, byte @Nullable [] value) {
    if (out.size() == 0) {
      out.writeByte(FORMAT);
    }
    int before = out.size();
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
    return out.size() - before;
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

  static List<ProducerRecord<byte[], byte[]>> read(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    if (in.readByte() != FORMAT) {
      throw new ApusException(
          "Records for Kafka were staged by a newer release of Apus. Use that release.");
    }
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    String topic = "";
    while (in.hasMore()) {
      topic = in.readBoolean() ? topic : in.readString();
      long partition = in.readLong();
      long timestamp = in.readLong();
      ProducerRecord<byte[], byte[]> record =
          new ProducerRecord<>(
              topic,
              partition == ABSENT ? null : (int) partition,
              timestamp == ABSENT ? null : timestamp,
              readNullable(in),
              readNullable(in));
      for (int left = in.readCount(); left > 0; left--) {
        record.headers().add(in.readString(), readNullable(in));
      }
      records.add(record);
    }
    return records;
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
