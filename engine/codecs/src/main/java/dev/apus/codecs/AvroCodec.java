package dev.apus.codecs;

import dev.apus.codec.CodecException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumWriter;

/**
 * Writes a checksum, the schema's fingerprint, and Avro's binary encoding. The checksum is there
 * because Avro allocates by the lengths that it reads, so damage could exhaust the heap.
 */
final class AvroCodec<R> extends LibraryCodec<R> {
  private static final int HEADER = Integer.BYTES + Long.BYTES;

  private final long fingerprint;
  private final DatumWriter<R> writer;
  private final Map<Long, DatumReader<R>> readers = new HashMap<>();

  AvroCodec(
      Schema schema,
      List<Schema> earlier,
      SpecificData model,
      Function<Schema, DatumReader<R>> readerFrom) {
    super(
        "avro:" + schema.getFullName(),
        "Pass a record that fits the codec's schema.",
        "If the schema has changed, give the codec every earlier one.");
    if (schema.getType() != Schema.Type.RECORD) {
      throw new CodecException(schema + " is not an Avro record. Wrap it in one.");
    }
    for (Schema old : earlier) {
      AvroSchemas.requireReadable(old, schema);
      readers.put(AvroSchemas.fingerprint(old), readerFrom.apply(old));
    }
    fingerprint = AvroSchemas.fingerprint(schema);
    readers.put(fingerprint, readerFrom.apply(schema));
    writer = new StrictWriter<>(schema, model);
  }

  @Override
  byte[] write(R value) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(new byte[HEADER]);
    writer.write(value, EncoderFactory.get().directBinaryEncoder(out, null));
    byte[] bytes = out.toByteArray();
    ByteBuffer header = ByteBuffer.wrap(bytes);
    header.putLong(Integer.BYTES, fingerprint);
    header.putInt(0, checksum(bytes));
    return bytes;
  }

  @Override
  R read(byte[] bytes) throws IOException {
    ByteBuffer header = ByteBuffer.wrap(bytes);
    if (bytes.length < HEADER || header.getInt() != checksum(bytes)) {
      throw new IOException("the checksum does not match");
    }
    long writtenBy = header.getLong();
    DatumReader<R> reader = readers.get(writtenBy);
    if (reader == null) {
      throw new IOException(
          "it was written with an unknown schema, of fingerprint " + Long.toHexString(writtenBy));
    }
    BinaryDecoder in =
        DecoderFactory.get().binaryDecoder(bytes, HEADER, bytes.length - HEADER, null);
    R value = reader.read(null, in);
    if (!in.isEnd()) {
      throw new IOException("bytes are left after the record");
    }
    return value;
  }

  private static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, Integer.BYTES, bytes.length - Integer.BYTES);
    return (int) crc.getValue();
  }

  /** Sorts maps, and refuses what Avro would silently write as something else. */
  private static final class StrictWriter<R> extends SpecificDatumWriter<R> {
    StrictWriter(Schema schema, SpecificData model) {
      super(schema, model);
    }

    @Override
    protected void writeWithoutConversion(Schema schema, Object datum, Encoder out)
        throws IOException {
      boolean fits =
          switch (schema.getType()) {
            // Fields are taken by position, whatever their names.
            case RECORD -> datum instanceof GenericContainer c && c.getSchema().equals(schema);
            // Any number is narrowed to the field's type.
            case INT -> datum instanceof Integer;
            case LONG -> datum instanceof Long || datum instanceof Integer;
            case FLOAT -> datum instanceof Float;
            case DOUBLE -> datum instanceof Double || datum instanceof Float;
            // Extra bytes are cut off.
            case FIXED ->
                datum instanceof GenericFixed f && f.bytes().length == schema.getFixedSize();
            default -> true;
          };
      // Avro reports a null itself, with the field's path.
      if (!fits && datum != null) {
        throw new IOException("a " + datum.getClass().getName() + " does not fit " + schema);
      }
      super.writeWithoutConversion(schema, datum, out);
    }

    @Override
    protected Iterable<Map.Entry<Object, Object>> getMapEntries(Object map) {
      Map<String, Map.Entry<Object, Object>> sorted = new TreeMap<>();
      for (Map.Entry<Object, Object> entry : super.getMapEntries(map)) {
        if (sorted.put(entry.getKey().toString(), entry) != null) {
          throw new IllegalArgumentException("a map has the key " + entry.getKey() + " twice");
        }
      }
      return sorted.values();
    }
  }
}
