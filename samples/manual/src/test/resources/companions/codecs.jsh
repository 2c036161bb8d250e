import dev.apus.codecs.*;
import java.net.URI;
import org.apache.avro.generic.GenericRecord;

abstract static class Order implements com.google.protobuf.Message {
  static native Order getDefaultInstance();
}
abstract static class Click extends org.apache.avro.specific.SpecificRecordBase {}
record Account(String id) {}
record Point(int x, int y) {}

org.apache.avro.Schema clickV1, rowV1, rowV2, rowV3;
Pipeline pipeline;
