package dev.apus.codecs;

import java.time.Instant;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;

/** Has what Avro's compiler generates, under the names that Avro looks for. */
public final class Meter extends SpecificRecordBase {
  private static final long serialVersionUID = 1L;
  public static Schema SCHEMA$ = AvroCodecsTest.schema(AvroCodecsTest.MILLIS);
  private static SpecificData MODEL$ = new SpecificData();

  static {
    MODEL$.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
  }

  Instant at;

  @Override
  public Schema getSchema() {
    return SCHEMA$;
  }

  @Override
  public Object get(int field) {
    return at;
  }

  @Override
  public void put(int field, Object value) {
    at = (Instant) value;
  }
}
