package dev.apus.internal.protocol.log;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.contracts.schema.Evolution;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Decodes a log's records, which may have been written under earlier schemas. It is for one thread.
 */
public final class LogRecordDecoder<T> {
  private final LogReader log;
  private final Codec<T> codec;
  private byte[] schema = {};
  private Function<Decoder, T> reader;

  public LogRecordDecoder(LogReader log, Codec<T> codec) {
    this.log = log;
    this.codec = codec;
    reader = codec::decode;
  }

  public T read(LogCursor.Item item) {
    try {
      if (!Arrays.equals(schema, item.origin().schema())) {
        reader = readerOf(Schema.CODEC.fromBytes(item.origin().schema()));
        schema = item.origin().schema();
      }
      Decoder in = new Decoder(item.bytes());
      T record = reader.apply(in);
      Damage.expectEnd(in);
      return record;
    } catch (ApusException explained) {
      throw explained;
    } catch (RuntimeException e) {
      throw Damage.inValues(log + " has a record, number " + (item.index() + 1) + ", that", e);
    }
  }

  private Function<Decoder, T> readerOf(Schema stored) {
    try {
      return Evolution.reader(stored, codec);
    } catch (CodecException e) {
      throw new ApusException(
          "%s holds %s, which cannot be read as %s. %s"
              .formatted(log, stored, codec.schema(), e.getMessage()),
          e);
    }
  }
}
