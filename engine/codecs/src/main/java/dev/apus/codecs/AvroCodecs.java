package dev.apus.codecs;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificRecord;

/**
 * Codecs for Avro records. They need {@code org.apache.avro:avro}.
 *
 * <p>The record's full name is the format's identity. Each value carries a fingerprint of the
 * schema that wrote it, and can be read only if that is the current schema or one of the earlier
 * ones given. Strings are decoded as {@link String}, since a map with {@code Utf8} keys would not
 * find the keys that were put in it.
 */
public final class AvroCodecs {
  private AvroCodecs() {}

  /**
   * Stores generic records. Logical types are held as their underlying types.
   *
   * @throws CodecException if the schema cannot read one of the earlier ones
   */
  public static Codec<GenericRecord> generic(Schema schema, Schema... earlier) {
    GenericData model = new GenericData();
    model.setFastReaderEnabled(false);
    return new AvroCodec<>(
        schema,
        List.of(earlier),
        new SpecificData(),
        writer ->
            new GenericDatumReader<GenericRecord>(writer, schema, model) {
              @Override
              protected Class<?> findStringClass(Schema string) {
                return String.class;
              }
            });
  }

  /**
   * Stores records of a generated class.
   *
   * @throws CodecException if the class's schema cannot read one of the earlier ones
   */
  public static <R extends SpecificRecord> Codec<R> specific(Class<R> type, Schema... earlier) {
    // A model of our own: the class's is shared, custom coders do not sort maps, and fast readers
    // are built at first use, when another thread may see one half made.
    SpecificData model = new SpecificData(type.getClassLoader());
    model.setCustomCoders(false);
    model.setFastReaderEnabled(false);
    Schema schema;
    try {
      SpecificData.getForClass(type).getConversions().forEach(model::addLogicalTypeConversion);
      schema = model.getSchema(type);
    } catch (AvroRuntimeException e) {
      throw new CodecException(
          type.getName() + " has no Avro schema. Pass a class that Avro generated.", e);
    }
    return new AvroCodec<>(
        schema,
        List.of(earlier),
        model,
        writer ->
            new SpecificDatumReader<R>(writer, schema, model) {
              @Override
              protected Class<?> findStringClass(Schema string) {
                Class<?> declared = super.findStringClass(string);
                return declared == CharSequence.class ? String.class : declared;
              }
            });
  }
}
