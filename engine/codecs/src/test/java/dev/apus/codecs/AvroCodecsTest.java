package dev.apus.codecs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.apus.codec.Codec;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class AvroCodecsTest extends CodecContract<GenericRecord> {
  private static final Schema TAGS = schema("{'name':'tags','type':{'type':'map','values':'int'}}");
  static final String MILLIS =
      "{'name':'at','type':['null',{'type':'long','logicalType':'timestamp-millis'}]}";
  private static final Schema OLD = schema("{'name':'total','type':'int'}");
  private static final Schema NEW =
      schema("{'name':'unit','type':'string','default':'kWh'},{'name':'total','type':'long'}");

  public static final class Probe implements Callable<Boolean> {
    @Override
    public Boolean call() {
      Schema schema = SchemaBuilder.record("Empty").fields().endRecord();
      GenericRecord empty = new GenericData.Record(schema);
      return AvroCodecs.generic(schema).copy(empty).equals(empty);
    }
  }

  @Override
  Class<Probe> probe() {
    return Probe.class;
  }

  @Override
  List<Class<?>> libraries() {
    // Avro itself parses schemas with Jackson's core jars.
    return List.of(
        Schema.class, Logger.class, ObjectMapper.class, JsonFactory.class, JsonAlias.class);
  }

  @Override
  Codec<GenericRecord> codec() {
    return AvroCodecs.generic(TAGS);
  }

  @Override
  GenericRecord value(String... keys) {
    Map<String, Integer> tags = new LinkedHashMap<>();
    for (String key : keys) {
      tags.put(key, key.length());
    }
    return record(TAGS, tags);
  }

  @Override
  String[] keys(GenericRecord value) {
    return ((Map<?, ?>) value.get("tags")).keySet().toArray(String[]::new);
  }

  @Test
  void readsStateOfAnEarlierSchema() {
    run(AvroCodecs.generic(OLD), record(OLD, 12), (a, b) -> a);
    assertThat(run(AvroCodecs.generic(NEW, OLD), record(NEW, "J", 1L), (a, b) -> a))
        .isEqualTo(record(NEW, "kWh", 12L));
  }

  @Test
  void refusesSchemasThatAreUnknownOrDoNotFit() {
    byte[] old = AvroCodecs.generic(OLD).toBytes(record(OLD, 12));
    refused(() -> AvroCodecs.generic(NEW).fromBytes(old), "unknown schema", "every earlier one");
    refused(() -> AvroCodecs.generic(OLD, NEW), "TYPE_MISMATCH");
  }

  @Test
  void refusesAChangeOfLogicalType() {
    Schema millis = schema(MILLIS);
    Schema micros = schema(MILLIS.replace("millis", "micros"));
    byte[] old = AvroCodecs.generic(millis).toBytes(record(millis, 12L));
    refused(() -> AvroCodecs.generic(micros).fromBytes(old), "unknown schema");
    refused(() -> AvroCodecs.generic(micros, millis), "Meter.at", "logical type");
  }

  @Test
  void refusesRecordsThatDoNotFit() {
    Codec<GenericRecord> codec = AvroCodecs.generic(OLD);
    refused(() -> codec.toBytes(record(OLD, 1L << 40)), "java.lang.Long");
    refused(() -> codec.toBytes(record(OLD)), "total");
    Schema id = schema("{'name':'id','type':{'type':'fixed','name':'Id','size':2}}");
    GenericData.Fixed tooLong = new GenericData.Fixed(id.getField("id").schema(), new byte[3]);
    refused(() -> AvroCodecs.generic(id).toBytes(record(id, tooLong)), "does not fit");
    refused(() -> codec.toBytes(record(schema("{'name':'n','type':'int'}"), 1)), "does not fit");
  }

  @Test
  void detectsEveryFlippedBit() {
    Codec<GenericRecord> codec = codec();
    byte[] bytes = codec.toBytes(value("a", "b"));
    for (int bit = 0; bit < bytes.length * 8; bit++) {
      byte[] damaged = bytes.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      refused(() -> codec.fromBytes(damaged), "damaged");
    }
  }

  @Test
  void storesAndEvolvesSpecificRecords() {
    Schema wider = schema("{'name':'gone','type':'int'}," + MILLIS);
    run(AvroCodecs.generic(wider), record(wider, 1, 12L), (a, b) -> a);
    Meter meter = new Meter();
    meter.at = Instant.ofEpochMilli(99);
    Codec<Meter> codec = AvroCodecs.specific(Meter.class, wider);
    assertThat(codec.copy(meter).at).isEqualTo(meter.at);
    assertThat(run(codec, meter, (a, b) -> a).at).isEqualTo(Instant.ofEpochMilli(12));
  }

  static Schema schema(String fields) {
    String json = "{'type':'record','name':'Meter','namespace':'dev.apus.codecs','fields':[%s]}";
    return new Schema.Parser().parse(json.formatted(fields).replace('\'', '"'));
  }

  private static GenericRecord record(Schema schema, Object... values) {
    GenericRecord record = new GenericData.Record(schema);
    for (int i = 0; i < values.length; i++) {
      record.put(i, values[i]);
    }
    return record;
  }
}
